package sessionlist

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/ui/widgets"
)

const rowsInPage = 10

// A keyboard holds the rows, and takes keys for all of them. So the keys keep working when rows come and go.
type keyboard struct {
	widget.BaseWidget
	list    *List
	focused bool
	shifted bool
	// fresh is the key that has just gone down. A key that arrives without having gone down is being held.
	fresh fyne.KeyName
}

func newKeyboard(l *List) *keyboard {
	k := &keyboard{list: l}
	k.ExtendBaseWidget(k)
	return k
}

func (k *keyboard) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(k.list.rows.Content)
}

func (k *keyboard) Tapped(*fyne.PointEvent) { k.list.Focus() }

func (k *keyboard) FocusGained() {
	k.focused = true
	k.list.rows.Update()
}

func (k *keyboard) FocusLost() {
	k.focused = false
	k.shifted = false
	k.list.rows.Update()
}

func (k *keyboard) KeyDown(key *fyne.KeyEvent) {
	k.fresh = key.Name
	k.shifted = k.shifted || widgets.IsShift(key)
}

func (k *keyboard) KeyUp(key *fyne.KeyEvent) { k.shifted = k.shifted && !widgets.IsShift(key) }

// TypedRune takes the one key that is in another place on each layout.
func (k *keyboard) TypedRune(letter rune) {
	if letter == '?' {
		k.list.host.Key("?", false)
	}
}

func (k *keyboard) TypedKey(key *fyne.KeyEvent) {
	l := k.list
	repeated := key.Name != k.fresh
	k.fresh = ""
	switch key.Name {
	case fyne.KeyDown, fyne.KeyJ:
		k.move(1)
	case fyne.KeyUp, fyne.KeyK:
		k.move(-1)
	case fyne.KeyPageDown:
		k.move(rowsInPage)
	case fyne.KeyPageUp:
		k.move(-rowsInPage)
	case fyne.KeyEnd:
		k.move(len(l.order))
	case fyne.KeyHome:
		k.move(-len(l.order))
	case fyne.KeyLeft, fyne.KeyRight:
		l.foldShown(key.Name == fyne.KeyLeft)
	case fyne.KeyX:
		l.toggleTick(l.shown)
	case fyne.KeyZ:
		l.Undo()
	case fyne.KeyEscape:
		if !l.stepBack() {
			widgets.PassKey(k, key)
		}
	default:
		l.host.Key(key.Name, repeated)
	}
}

func (k *keyboard) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut.(type) {
	case *fyne.ShortcutSelectAll:
		k.list.tick(k.list.order)
	case *fyne.ShortcutUndo:
		k.list.Undo()
	default:
		widgets.PassShortcut(k, shortcut)
	}
}

// move shows another session. With Shift it also ticks the rows on the way.
func (k *keyboard) move(distance int) {
	l := k.list
	l.rearrange()
	next := l.Neighbour(distance)
	if k.shifted {
		l.tickTo(next)
	}
	if next != l.shown {
		l.host.Choose(next, false)
	}
}
