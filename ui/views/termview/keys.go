package termview

import (
	"fmt"
	"runtime"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"github.com/charmbracelet/x/ansi"

	"skerry/core"
	"skerry/ui/widgets"
)

const (
	maxPaste = 1 << 20
	// Fyne names a key, not its letter, so Alt and Shift go by the US layout.
	unshifted = "`1234567890-=[]\\;',./"
	shifted   = `~!@#$%^&*()_+{}|:"<>?`
)

type keyboard struct {
	focused, shifted bool
	pressed          fyne.KeyName // the latest
}

var (
	plainKeys = map[fyne.KeyName]string{
		fyne.KeyReturn:    "\r",
		fyne.KeyEnter:     "\r",
		fyne.KeyTab:       "\t",
		fyne.KeyEscape:    "\x1b",
		fyne.KeyBackspace: "\x7f",
	}
	// Each is ESC [, a number, perhaps the modifiers, and a letter.
	numberedKeys = map[fyne.KeyName]string{
		fyne.KeyUp: "1A", fyne.KeyDown: "1B", fyne.KeyRight: "1C", fyne.KeyLeft: "1D", fyne.KeyHome: "1H", fyne.KeyEnd: "1F",
		fyne.KeyInsert: "2~", fyne.KeyDelete: "3~", fyne.KeyPageUp: "5~", fyne.KeyPageDown: "6~",
		fyne.KeyF1: "1P", fyne.KeyF2: "1Q", fyne.KeyF3: "1R", fyne.KeyF4: "1S", fyne.KeyF5: "15~", fyne.KeyF6: "17~",
		fyne.KeyF7: "18~", fyne.KeyF8: "19~", fyne.KeyF9: "20~", fyne.KeyF10: "21~", fyne.KeyF11: "23~", fyne.KeyF12: "24~",
	}
)

// encode gives what xterm sends for a key, or "" for one that comes as a letter.
func encode(key fyne.KeyName, held fyne.KeyModifier, cursorMode bool) string {
	shift := held&fyne.KeyModifierShift != 0
	alt := held&fyne.KeyModifierAlt != 0
	control := held&fyne.KeyModifierControl != 0
	if code := numberedKeys[key]; code != "" {
		number := code[:len(code)-1]
		letter := code[len(code)-1:]
		weight := map[bool]int{true: 1}
		switch modifiers := 1 + weight[shift] + 2*weight[alt] + 4*weight[control]; {
		case modifiers > 1:
			return fmt.Sprint("\x1b[", number, ";", modifiers, letter)
		case letter == "~":
			return "\x1b[" + code
		case cursorMode || letter >= "P":
			return "\x1bO" + letter
		}
		return "\x1b[" + letter
	}
	sent := plainKeys[key]
	if key == fyne.KeySpace {
		key = " "
	}
	switch {
	case sent == "\t" && shift:
		return "\x1b[Z"
	case sent == "\r" && shift:
		return "\x1b\r" // agents take it for a new line, and it passes through any tmux
	case sent == "\x7f" && control:
		sent = "\b"
	case sent != "" || len(key) != 1:
	case control && (key == "/" || key == "-"):
		sent = "\x1f"
	case control && (key == " " || key >= "@" && key <= "_"):
		sent = string(key[0] & 0x1f)
	case alt && !control && shift:
		sent = string(key)
		if at := strings.Index(unshifted, sent); at >= 0 {
			sent = shifted[at : at+1]
		}
	case alt && !control:
		sent = strings.ToLower(string(key))
	}
	if alt && sent != "" {
		return "\x1b" + sent
	}
	return sent
}

func (v *View) send(keys string) {
	if v.resized == nil || keys == "" {
		return
	}
	v.back = 0
	v.selection = span{}
	v.sendAndDraw(keys)
}

func (v *View) press(key fyne.KeyName, held fyne.KeyModifier) {
	if v.screen != nil {
		v.send(encode(key, held, v.screen.InMode(ansi.ModeCursorKeys)))
	}
}

// TypedKey implements [fyne.Focusable].
func (v *View) TypedKey(key *fyne.KeyEvent) {
	pages := map[fyne.KeyName]int{fyne.KeyPageUp: 1, fyne.KeyPageDown: -1}[key.Name]
	switch {
	case !v.shifted:
		v.press(key.Name, 0)
	case pages != 0 && v.shown.most > 0:
		v.scrollBack(pages * (len(v.shown.rows) - 1))
	default:
		v.press(key.Name, fyne.KeyModifierShift)
	}
}

// TypedShortcut implements [fyne.Shortcutable]. Ctrl keys are the program's; with Shift they are the window's.
func (v *View) TypedShortcut(shortcut fyne.Shortcut) {
	keys, ok := shortcut.(fyne.KeyboardShortcut)
	if !ok {
		return
	}
	key := keys.Key()
	held := keys.Mod()
	_, custom := shortcut.(*desktop.CustomShortcut)
	windows := held&fyne.KeyModifierSuper != 0 ||
		held == fyne.KeyModifierControl|fyne.KeyModifierShift && len(key) == 1 && unicode.IsLetter(rune(key[0]))
	if !custom && (v.pressed == fyne.KeyInsert || v.pressed == fyne.KeyDelete) {
		windows = true
	}
	clipboard := fyne.CurrentApp().Clipboard()
	usual := held == fyne.KeyModifierControl
	navigates := len(key) == 1 && key >= "1" && key <= "9" || key == fyne.KeyPageUp || key == fyne.KeyPageDown
	switch {
	case key == fyne.KeyC && (windows || usual) && v.selection != span{}:
		clipboard.SetContent(v.shown.copied(v.selection))
		v.selection = span{}
		v.draw()
	case key == fyne.KeyV && (windows || usual) && clipboard.Content() != "":
		v.paste(clipboard.Content())
	case windows || usual && navigates:
		widgets.PassShortcut(v, &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault})
	case runtime.GOOS == "darwin" && held&fyne.KeyModifierControl == 0 && len(key) == 1: // Option types letters
	default:
		v.press(key, held)
	}
}

func (v *View) paste(text string) {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return '\r'
		case unicode.IsControl(r) && r != '\t':
			return -1 // it could end the paste, and the rest would be keys
		}
		return r
	}, text)
	switch {
	case v.screen == nil:
	case len(text) > maxPaste:
		v.OnRefused(core.NewMessage("terminal.pasteTooLong", "Limit", maxPaste>>20))
	case v.screen.InMode(ansi.ModeBracketedPaste):
		v.send(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
	default:
		v.send(text)
	}
}

// AcceptsTab implements [fyne.Tabbable].
func (v *View) AcceptsTab() bool { return v.resized != nil }

// KeyDown implements [desktop.Keyable].
func (v *View) KeyDown(key *fyne.KeyEvent) {
	v.pressed = key.Name
	v.shifted = v.shifted || widgets.IsShift(key)
}

// KeyUp implements [desktop.Keyable].
func (v *View) KeyUp(key *fyne.KeyEvent) { v.shifted = v.shifted && !widgets.IsShift(key) }

// FocusGained implements [fyne.Focusable].
func (v *View) FocusGained() { v.focus(true, ansi.Focus) }

// FocusLost implements [fyne.Focusable].
func (v *View) FocusLost() {
	if v.held { // Fyne takes the end of a drag outside for a click there
		v.loop.After(0, func() { widgets.Focus(v) })
		return
	}
	v.focus(false, ansi.Blur)
}

func (v *View) focus(focused bool, report string) {
	changed := focused != v.focused
	v.keyboard = (keyboard{focused: focused})
	if changed && v.resized != nil && v.screen.InMode(ansi.ModeFocusEvent) {
		v.screen.Send(report)
	}
	v.draw()
}
