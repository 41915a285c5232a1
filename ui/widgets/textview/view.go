package textview

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	keyStep = 40
	// cursorReach is how many blocks the cursor looks through for a line that can be pressed.
	cursorReach = 200
)

// A View shows a [Source]. The user can scroll it, select and copy its text, and press its lines and links.
type View struct {
	pane
	widgets.KeyWatch
	// OnLink is given the address of a link that was pressed. The view opens no link itself.
	OnLink func(address string)
	// OnHome is called when the user asks for the start of the text.
	OnHome func()
	// OnKey sees keys first, and reports whether it took one.
	OnKey func(fyne.KeyName) bool
	// OnMenu is called for a right click, with the nearest block and the pointer's position in the window.
	OnMenu func(block int, at fyne.Position)
}

// New makes an empty view, with room at both sides of its text.
func New(p *theme.Palette, side float32) *View {
	v := &View{pane: newPane(p, side)}
	v.bottomRoom = 8
	v.ExtendBaseWidget(v)
	return v
}

// CreateRenderer implements [fyne.Widget].
func (v *View) CreateRenderer() fyne.WidgetRenderer { return renderer{pane: &v.pane, widget: v} }

// Dragged implements [fyne.Draggable]. A pointer that is not on the thumb selects text.
func (v *View) Dragged(e *fyne.DragEvent) {
	if !theme.Touch && !v.dragging {
		v.anchor = v.hitAt(e.Position.Subtract(e.Dragged)).spot
		v.head = v.anchor
		widgets.Focus(v)
	}
	v.pane.Dragged(e)
	if theme.Touch || v.onThumb {
		return
	}
	v.head = v.hitAt(e.Position).spot
	y := e.Position.Y
	if height := v.Size().Height; y > height {
		v.ScrollBy(y - height)
	} else if y < 0 {
		v.ScrollBy(y)
	}
	v.Refresh()
}

// Tapped implements [fyne.Tappable].
func (v *View) Tapped(e *fyne.PointEvent) {
	tapped := v.hitAt(e.Position)
	v.anchor = spot{}
	v.head = spot{}
	v.hasCursor = false
	v.hasCopied = false
	if !theme.Touch {
		widgets.Focus(v)
	}
	v.Refresh()
	if tapped.onCopy {
		v.copyLine(tapped.line, tapped.spot)
	} else if tapped.onRow {
		v.press(tapped.line, tapped.link)
	}
}

func (v *View) press(line Line, link string) {
	switch {
	case link != "" && v.OnLink != nil:
		v.OnLink(link)
	case line.Tap != nil:
		v.atEnd = false // or what opens would push the pressed line out of view
		line.Tap()
	}
}

// MouseIn implements [desktop.Hoverable].
func (v *View) MouseIn(e *desktop.MouseEvent) { v.MouseMoved(e) }

// MouseMoved implements [desktop.Hoverable].
func (v *View) MouseMoved(e *desktop.MouseEvent) {
	under := v.hitAt(e.Position)
	line := spot{block: under.spot.block, line: under.spot.line}
	v.pressable = under.onRow && (under.line.Tap != nil || under.link != "" || under.onCopy)
	hovering := under.onRow && under.line.Tap != nil || under.onCopy
	if hovering != v.hovering || under.onCopy != v.overCopy || hovering && line != v.hovered {
		v.hovering = hovering
		v.overCopy = under.onCopy
		v.hasCopied = false
		v.hovered = line
		v.Refresh()
	}
}

// MouseOut implements [desktop.Hoverable].
func (v *View) MouseOut() {
	if v.hovering {
		v.hovering = false
		v.overCopy = false
		v.hasCopied = false
		v.Refresh()
	}
}

// Cursor implements [desktop.Cursorable].
func (v *View) Cursor() desktop.Cursor {
	if v.pressable {
		return desktop.PointerCursor
	}
	return desktop.TextCursor
}

// FocusGained implements [fyne.Focusable].
func (v *View) FocusGained() {
	v.focused = true
	v.Refresh()
}

// FocusLost implements [fyne.Focusable].
func (v *View) FocusLost() {
	v.focused = false
	v.Refresh()
}

// TypedRune implements [fyne.Focusable].
func (*View) TypedRune(rune) {}

// KeyDown implements [desktop.Keyable].
func (v *View) KeyDown(key *fyne.KeyEvent) { v.NoteDown(key) }

// KeyUp implements [desktop.Keyable].
func (*View) KeyUp(*fyne.KeyEvent) {}

// TypedKey implements [fyne.Focusable].
func (v *View) TypedKey(key *fyne.KeyEvent) {
	v.NoteTyped(key)
	if v.OnKey != nil && v.OnKey(key.Name) {
		return
	}
	page := v.Size().Height - keyStep
	switch key.Name {
	case fyne.KeyUp:
		v.scrollByKey(-keyStep)
	case fyne.KeyDown:
		v.scrollByKey(keyStep)
	case fyne.KeyPageUp:
		v.scrollByKey(-page)
	case fyne.KeyPageDown:
		v.scrollByKey(page)
	case fyne.KeyHome:
		v.jump(0)
		if v.OnHome != nil {
			v.OnHome()
		}
	case fyne.KeyEnd:
		v.jump(1)
	case fyne.KeyLeft:
		v.moveCursor(-1)
	case fyne.KeyRight:
		v.moveCursor(1)
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		v.pressAtCursor()
	default:
		widgets.PassKey(v, key)
	}
}

func (v *View) scrollByKey(distance float32) {
	v.hasCursor = false
	v.ScrollBy(distance)
}

func (v *View) pressAtCursor() {
	if !v.hasCursor || v.cursor.block < 0 || v.cursor.block >= v.source.Len() {
		return
	}
	lines := v.block(v.cursor.block).lines
	if v.cursor.line >= len(lines) {
		return
	}
	if line := lines[v.cursor.line]; line.Copy != "" && line.link() == "" {
		v.copyLine(line, v.cursor)
	} else {
		v.press(line, line.link())
	}
}

// moveCursor goes to the next line that can be pressed: forwards for 1, and backwards for -1.
// If the cursor is not in view, the search starts at the view's edge.
func (v *View) moveCursor(direction int) {
	first, last := v.InView()
	from := v.cursor
	if !v.hasCursor || from.block < first || from.block > last {
		from = spot{block: first, line: -1}
		if direction < 0 {
			from = spot{block: last, line: math.MaxInt}
		}
	}
	next, found := v.nextPressable(from, direction)
	if !found {
		return
	}
	v.cursor = next
	v.hasCopied = false
	v.hasCursor = true
	if next.block <= first || next.block >= last {
		v.top = next.block
		v.offset = -v.Size().Height / 3
		v.atEnd = false
	}
	v.scrolled()
}

func (v *View) nextPressable(from spot, direction int) (spot, bool) {
	for distance := range cursorReach {
		block := from.block + distance*direction
		if block < 0 || block >= v.source.Len() {
			break
		}
		lines := v.block(block).lines
		for n := range lines {
			if direction < 0 {
				n = len(lines) - 1 - n
			}
			here := spot{block: block, line: n}
			if lines[n].pressable() && here.compare(from) == direction {
				return here, true
			}
		}
	}
	return spot{}, false
}

// TypedShortcut implements [fyne.Shortcutable].
func (v *View) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut := shortcut.(type) {
	case *fyne.ShortcutCopy:
		if text := v.Selected(); text != "" {
			shortcut.Clipboard.SetContent(text)
		}
	case *fyne.ShortcutSelectAll:
		v.anchor = spot{}
		v.head = spot{block: v.source.Len()}
		v.Refresh()
	default:
		widgets.PassShortcut(v, shortcut)
	}
}
