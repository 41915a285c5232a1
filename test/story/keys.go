package story

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Press presses and releases keys, one after the other, wherever the keyboard is.
func (s *Story) Press(names ...fyne.KeyName) {
	for _, name := range names {
		s.CatchUp()
		event := &fyne.KeyEvent{Name: name}
		if focused, ok := s.Window.Canvas().Focused().(desktop.Keyable); ok {
			focused.KeyDown(event)
		}
		s.Repeat(name)
		if focused, ok := s.Window.Canvas().Focused().(desktop.Keyable); ok {
			focused.KeyUp(event)
		}
	}
	s.CatchUp()
}

// Repeat sends a key again, as happens while it is held down.
func (s *Story) Repeat(name fyne.KeyName) {
	canvas := s.Window.Canvas()
	event := &fyne.KeyEvent{Name: name}
	if focused := canvas.Focused(); focused != nil {
		focused.TypedKey(event)
	} else if canvas.OnTypedKey() != nil {
		canvas.OnTypedKey()(event)
	}
}

// Type types a text wherever the keyboard is.
func (s *Story) Type(text string) {
	canvas := s.Window.Canvas()
	for _, letter := range text {
		if focused := canvas.Focused(); focused != nil {
			focused.TypedRune(letter)
		} else if canvas.OnTypedRune() != nil {
			canvas.OnTypedRune()(letter)
		}
	}
	s.CatchUp()
}

// Shortcut presses a key together with Ctrl, or Cmd on macOS, and any more modifiers.
func (s *Story) Shortcut(name fyne.KeyName, more ...fyne.KeyModifier) {
	s.CatchUp()
	shortcut := &desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierShortcutDefault}
	for _, modifier := range more {
		shortcut.Modifier |= modifier
	}
	receiver, ok := s.Window.Canvas().Focused().(fyne.Shortcutable)
	if !ok {
		receiver = s.Window.Canvas().(fyne.Shortcutable)
	}
	receiver.TypedShortcut(shortcut)
	s.CatchUp()
}
