package window

import (
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
)

var keyLabels = map[fyne.KeyName]string{fyne.KeyPageUp: "PgUp", fyne.KeyPageDown: "PgDn", fyne.KeyEqual: "+"}

// chord names a key that is pressed with Ctrl, or with Cmd on macOS.
func chord(key fyne.KeyName) string {
	label, renamed := keyLabels[key]
	if !renamed {
		label = string(key)
	}
	if runtime.GOOS == "darwin" {
		return "⌘" + label
	}
	return "Ctrl+" + label
}

func (v *View) bindKeys() {
	bind := func(shortcut fyne.Shortcut, act func()) {
		v.canvas.AddShortcut(shortcut, func(fyne.Shortcut) {
			if !v.dialogs.IsOpen() && v.snapshot != nil {
				widgets.ClosePopup(v.canvas)
				act()
			}
		})
	}
	held := func(key fyne.KeyName, more fyne.KeyModifier) fyne.Shortcut {
		return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault | more}
	}
	for _, c := range v.windowCommands() {
		if c.key != "" {
			bind(held(c.key, 0), c.run)
			bind(held(c.key, fyne.KeyModifierShift), c.run) // as it has to be pressed in a terminal
		}
	}
	bind(held(fyne.KeyPlus, 0), func() { v.host.Zoom(1) })
	bind(held(fyne.KeyK, 0), v.showPalette)
	bind(held(fyne.KeyK, fyne.KeyModifierShift), v.showPalette)
	bind(held(fyne.KeyJ, 0), func() {
		if v.env.Jump != nil {
			v.env.Jump(v.sessions.selected, v.report)
		}
	})
	bind(held(fyne.KeyReturn, 0), func() {
		if v.showsConversation() { // a draft that is out of sight is not sent
			v.sessions.detail.composer.steer()
		}
	})
	bind(&fyne.ShortcutPaste{}, func() { v.paste(v.sessions.selected) })
	v.canvas.SetOnTypedKey(v.strayKey)
	v.canvas.SetOnTypedRune(v.strayLetter)
}

// strayKey takes a key while nothing has the keyboard, and Esc from whatever has no use for it.
func (v *View) strayKey(key *fyne.KeyEvent) {
	moves := key.Name == fyne.KeyUp || key.Name == fyne.KeyDown
	switch {
	case v.snapshot == nil:
	case key.Name == fyne.KeyEscape:
		v.stepBack()
	case moves && v.tab == Sessions && v.canvas.Overlays().Top() == nil:
		v.focusList()
		if list := v.canvas.Focused(); list != nil {
			list.TypedKey(key)
		}
	}
}

// strayLetter takes what is typed while nothing has the keyboard. It begins a message, and is never a single key.
func (v *View) strayLetter(letter rune) {
	if v.tab == Sessions && v.canvas.Overlays().Top() == nil && letter != ' ' {
		v.sessions.detail.composer.typeLetter(letter)
	}
}

// stepBack closes or clears the innermost thing that is open. With none, it takes the keyboard to the list.
func (v *View) stepBack() {
	switch {
	case widgets.ClosePopup(v.canvas):
	case v.dialogs.IsOpen():
		v.dialogs.Close()
	case v.side.search.active():
		v.side.search.field.SetText("")
		v.focusList()
	case v.tab != Sessions:
	case v.host.Layout.Filled != "":
		v.sessions.fill("")
		v.focusList()
	default:
		v.focusList()
	}
}

// freeLetters mean nothing in the list. Whoever types one there is writing, and the rest of the sentence must not act
// as single keys, of which Space and Y would allow a request.
const freeLetters = "GLOQTVW"

// listKey acts on a single key that was pressed in the list. A key that is held down acts once, so that it cannot
// answer one request after another.
func (v *View) listKey(name fyne.KeyName, repeated bool) {
	isDigit := len(name) == 1 && name >= fyne.Key1 && name <= fyne.Key9
	switch {
	case repeated:
	case isDigit:
		if v.sessions.detail.asksQuestion() {
			v.sessions.detail.composer.focus() // the digit itself follows, and goes there
		}
	case len(name) == 1 && strings.Contains(freeLetters, string(name)) && v.showsConversation():
		v.sessions.detail.composer.focus()
	default:
		// The key's letter is still on its way, and must not land in a field that the command opens.
		shown := v.ShownRequest()
		v.env.Do(func() { v.runKey(name, shown) })
	}
}

// runKey carries out a single key. request is the one that was on screen when the key was pressed.
func (v *View) runKey(name fyne.KeyName, request string) {
	switch name {
	case fyne.KeyY, fyne.KeyN:
		v.answerByKey(name, request)
	case fyne.KeySpace:
		v.goToNext()
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyR:
		v.enterSession()
	case fyne.KeyDelete, fyne.KeyBackspace:
		v.runKey(fyne.KeyD, request)
	case fyne.KeyF:
		v.side.showFilter()
	case fyne.KeyC:
		v.onSessions(v.sessions.toggleChanges)()
	case fyne.KeyA:
		widgets.ShowMenu(v.palette, v.canvas, v.side.list.Anchor(), v.rowCommands(v.side.list.Targets()))
	case "?":
		v.showKeys()
	default:
		v.runRowKey(name)
	}
}

func (v *View) answerByKey(name fyne.KeyName, request string) {
	key := core.AllowKey
	if name == fyne.KeyN {
		key = core.DenyKey
	}
	if request != "" && request == v.ShownRequest() && !v.Press(key) {
		v.ShowCard() // nothing is answered that is out of sight
	}
}

func (v *View) runRowKey(name fyne.KeyName) {
	rows := v.side.list.Targets()
	commands := v.rowCommands(rows)
	at := slices.IndexFunc(commands, func(c widgets.Command) bool { return c.Keys == string(name) && c.Run != nil })
	switch {
	case at >= 0:
		commands[at].Run()
	case name == verbKeys[triage.Dismiss] && len(rows) == 1 && rows[0].Request == nil:
		v.moveOn(triage.Dismiss, rows) // being on screen has read it already
	}
}

// showKeys lists the keys that work in the list. The palette shows all the others.
func (v *View) showKeys() {
	const keysWidth = 120
	p := v.palette
	column := widgets.Column(4)
	for line := range strings.Lines(translations.T("window.keysHelp")) {
		keys, meaning, _ := strings.Cut(strings.TrimSpace(line), "\t")
		keysText := widgets.NewText(keys, widgets.Strong, p.Text)
		column.Add(widgets.Sidebar(keysWidth, keysText, widgets.NewText(meaning, widgets.Body, p.Dim)))
	}
	column.Add(
		widgets.Pad(4, 0, widgets.NewText(translations.T("window.keysMore", "Keys", chord(fyne.KeyK)), widgets.Body, p.Dim)),
	)
	v.dialogs.Tell(translations.T("window.keys"), column)
}
