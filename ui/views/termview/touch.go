package termview

import (
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/translations"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// touch is the state of a terminal on a touch screen.
type touch struct {
	control *widgets.Tile
	latched bool // Ctrl, for the next key
	typing  bool // the user has asked for the keyboard
}

// keyRow has the keys that a phone's keyboard lacks.
func (v *View) keyRow() fyne.CanvasObject {
	p := theme.Island
	row := container.NewGridWithColumns(5)
	add := func(name string, shape widgets.Shape, pressed func()) *widgets.Tile {
		label := fyne.CanvasObject(widgets.NewText(translations.T("key."+name), widgets.Body, p.Text).Whole())
		if shape != "" {
			label = widgets.NewIcon(shape, p.Text)
		}
		tile := widgets.NewTile(p, container.NewCenter(label), func() {
			pressed()
			if v.typing { // a tap beside it has taken the keyboard away
				widgets.Focus(v)
			}
		})
		tile.Name = translations.T("key." + name)
		tile.SetTones(p.Raised, p.Raised)
		row.Add(tile)
		return tile
	}
	key := func(name fyne.KeyName, shape widgets.Shape) {
		add(strings.ToLower(string(name)), shape, func() { v.press(name, v.release()) })
	}
	key(fyne.KeyEscape, "")
	key(fyne.KeyTab, "")
	add("shiftTab", "", func() { v.press(fyne.KeyTab, fyne.KeyModifierShift) })
	v.control = add("control", "", func() { v.hold(!v.latched) })
	add("interrupt", "", func() { v.press(fyne.KeyC, fyne.KeyModifierControl) })
	key(fyne.KeyLeft, widgets.Left)
	key(fyne.KeyDown, widgets.Down)
	key(fyne.KeyUp, widgets.Up)
	key(fyne.KeyRight, widgets.Right)
	key(fyne.KeyReturn, "")
	return widgets.Panel(p.Panel, 0, widgets.Pad(4, 4, row))
}

func (v *View) hold(held bool) {
	tone := theme.Island.Raised
	v.latched = held
	if held {
		tone = theme.Mix(tone, theme.Island.Text, 0.4)
	}
	v.control.SetTones(tone, tone)
}

// release gives the modifier that the key row holds, for one key.
func (v *View) release() fyne.KeyModifier {
	if !v.latched {
		return 0
	}
	v.hold(false)
	return fyne.KeyModifierControl
}

// TypedRune implements [fyne.Focusable].
func (v *View) TypedRune(r rune) {
	if held := v.release(); held != 0 {
		v.press(fyne.KeyName(unicode.ToUpper(r)), held)
	} else {
		v.send(string(r))
	}
}

// Tapped implements [fyne.Tappable]. A mouse has already given it the keyboard.
func (v *View) Tapped(*fyne.PointEvent) {
	if theme.Touch {
		v.typing = !v.typing || !v.focused
		if v.typing {
			widgets.Focus(v)
		} else {
			widgets.Unfocus(v)
		}
	}
}
