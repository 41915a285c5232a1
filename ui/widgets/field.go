package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"skerry/ui/widgets/theme"
)

// A Field is an entry that lets the window have Esc, Tab and the window's own shortcuts.
// In a field of several lines, Enter submits and Shift+Enter starts a line.
type Field struct {
	widget.Entry
	// OnPaste sees a paste first, and reports whether it took it.
	OnPaste func(text string) bool
	// OnEscape takes Esc in place of the window.
	OnEscape func()
	// OnKey sees keys first, and reports whether it took one.
	OnKey func(fyne.KeyName) bool
	// OnTab takes Tab in place of the window.
	OnTab func(shifted bool)
	// OnShortcut sees a key that is pressed with Ctrl, or Cmd on macOS, first. It reports whether it took it.
	OnShortcut func(fyne.KeyName) bool

	KeyWatch
	copied  func(fyne.Clipboard) func() // see [Editor.mendCopy]
	shifted bool
}

// NewField makes a field of one line.
func NewField(placeholder string) *Field {
	f := &Field{}
	f.PlaceHolder = placeholder
	f.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	f.ExtendBaseWidget(f)
	return f
}

// NewArea makes a field of several lines.
func NewArea(placeholder string, rows int) *Field {
	f := NewField(placeholder)
	f.MultiLine = true
	f.Wrapping = fyne.TextWrapWord
	f.SetMinRowsVisible(rows)
	return f
}

// Fill sets the text, and puts the caret at its end. The field must already have its size.
func (f *Field) Fill(text string) {
	f.SetText(text)
	f.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown})
}

// AcceptsTab implements [fyne.Tabbable].
func (f *Field) AcceptsTab() bool { return f.OnTab != nil }

// IsShift reports whether a key is either Shift.
func IsShift(key *fyne.KeyEvent) bool {
	return key.Name == desktop.KeyShiftLeft || key.Name == desktop.KeyShiftRight
}

// KeyDown implements [desktop.Keyable].
func (f *Field) KeyDown(key *fyne.KeyEvent) {
	f.NoteDown(key)
	f.shifted = f.shifted || IsShift(key)
	f.Entry.KeyDown(key)
}

// KeyUp implements [desktop.Keyable].
func (f *Field) KeyUp(key *fyne.KeyEvent) {
	f.shifted = f.shifted && !IsShift(key)
	f.Entry.KeyUp(key)
}

// FocusLost implements [fyne.Focusable].
func (f *Field) FocusLost() {
	f.shifted = false
	f.Entry.FocusLost()
}

// TypedKey implements [fyne.Focusable].
func (f *Field) TypedKey(key *fyne.KeyEvent) {
	f.NoteTyped(key)
	enter := f.MultiLine && (key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter)
	submit := f.OnSubmitted
	switch {
	case f.OnKey != nil && f.OnKey(key.Name):
	case key.Name == fyne.KeyTab && f.OnTab != nil:
		f.OnTab(f.shifted)
	case key.Name == fyne.KeyEscape && f.OnEscape != nil:
		f.OnEscape()
	case key.Name == fyne.KeyEscape:
		PassKey(f, key)
	case enter && !f.shifted && submit != nil && !theme.Touch:
		submit(f.Text)
	case enter:
		// Fyne's entry would submit on Shift+Enter, so it must not know that it can submit.
		f.OnSubmitted = nil
		f.Entry.TypedKey(key)
		f.OnSubmitted = submit
	default:
		f.Entry.TypedKey(key)
	}
}

// TypedShortcut implements [fyne.Shortcutable].
func (f *Field) TypedShortcut(shortcut fyne.Shortcut) {
	paste, isPaste := shortcut.(*fyne.ShortcutPaste)
	if isPaste && f.OnPaste != nil && f.OnPaste(paste.Clipboard.Content()) {
		return
	}
	if custom, isCustom := shortcut.(*desktop.CustomShortcut); isCustom {
		if f.OnShortcut != nil && custom.Modifier == fyne.KeyModifierShortcutDefault && f.OnShortcut(custom.KeyName) {
			return
		}
		PassShortcut(f, shortcut)
	}
	if cut, isCut := shortcut.(*fyne.ShortcutCut); isCut && f.copied != nil {
		defer f.copied(cut.Clipboard)()
	}
	if copying, isCopy := shortcut.(*fyne.ShortcutCopy); isCopy && f.copied != nil {
		defer f.copied(copying.Clipboard)()
	}
	f.Entry.TypedShortcut(shortcut)
}

func canvasOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

// PassKey gives the window a key that the focused object has no use for. Fyne does not pass keys on itself.
func PassKey(from fyne.CanvasObject, key *fyne.KeyEvent) {
	if c := canvasOf(from); c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(key)
	}
}

// PassShortcut is [PassKey] for a shortcut.
func PassShortcut(from fyne.CanvasObject, shortcut fyne.Shortcut) {
	if c, ok := canvasOf(from).(fyne.Shortcutable); ok {
		c.TypedShortcut(shortcut)
	}
}

type focusableObject = interface {
	fyne.CanvasObject
	fyne.Focusable
}

// Focus gives the keyboard to an object that is on screen.
func Focus(object focusableObject) {
	if c := canvasOf(object); c != nil {
		c.Focus(object)
	}
}

// Unfocus takes the keyboard from whatever has it in an object's window.
func Unfocus(object fyne.CanvasObject) {
	if c := canvasOf(object); c != nil {
		c.Unfocus()
	}
}
