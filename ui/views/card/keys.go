package card

import (
	"strings"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

// Press does what a shortcut asks of the card.
func (c *Card) Press(key core.ShortcutKey) {
	switch {
	case c.settling.Pending():
	case key == core.DenyKey:
		c.deny(core.ViaShortcut)
	case c.request.Outlined:
	case c.asking != nil:
		c.asking.takeKeyboard()
	case len(c.request.Risks) > 0 && !c.confirming.Pending():
		c.say(translations.T("card.pressAgain"))
		c.confirming.Set(c.host.Loop, ConfirmTime, func() { c.say("") })
	default:
		c.answerVia(core.ViaShortcut, core.Allow{Request: c.ID()})
	}
}

// Commands gives the card's buttons for the command palette. The palette covers the card, so a command only takes the
// keyboard to its button, and the user presses that with the request in sight.
func (c *Card) Commands() (commands []widgets.Command) {
	add := func(answers *fyne.Container, keys string) {
		for _, button := range answers.Objects {
			tile := button.(*widgets.Tile)
			goTo := func() {
				if !c.closed {
					c.Settle()
					widgets.Focus(tile)
				}
			}
			commands = append(commands, widgets.Command{Label: tile.Name + "…", Keys: keys, Run: goTo})
			keys = "" // the arrow has none
		}
	}
	if c.asking == nil && c.allowing != nil {
		add(c.allowing, c.host.Shortcuts.Allow)
		add(c.denying, c.host.Shortcuts.Deny)
	}
	return commands
}

// Plan gives the view of the card's plan, or nil if it has none.
func (c *Card) Plan() *textview.View {
	if c.document == nil {
		return nil
	}
	return c.document.view
}

// deny refuses the request, with the reason or the feedback that the user has typed for it.
func (c *Card) deny(via core.Via) {
	if composer := c.host.Composer; composer != nil && c.asking == nil && strings.TrimSpace(composer.TypedReply()) != "" {
		composer.SendReply()
		return
	}
	denial := core.Deny{Request: c.ID()}
	if c.reason != nil {
		denial.Reason = c.reason.Text
	}
	c.answerVia(via, denial)
}

// own makes a button one of the card's.
func (c *Card) own(button widgets.Button) widgets.Button {
	c.ownTile(button.Tile)
	return button
}

// ownTile has a tile take the card's keys. A key that is held down acts once, so that it cannot confirm its own press.
func (c *Card) ownTile(tile *widgets.Tile) {
	c.tiles = append(c.tiles, tile)
	tile.Once = true
	tile.OnKey = func(name fyne.KeyName) bool { return !tile.Repeated() && c.key(tile, name) }
}

// key takes single letters only in a window. On the island the user may believe that they are typing elsewhere.
func (c *Card) key(tile *widgets.Tile, name fyne.KeyName) (taken bool) {
	inWindow := c.host.Menus != nil
	switch {
	case name == fyne.KeyEscape && c.opened != noDrawer:
		c.toggle(c.opened, nil)
	case name == fyne.KeyEscape && c.typing:
		c.returnKeyboard()
	case c.asking != nil:
		return c.asking.key(tile, name)
	case name == fyne.KeyY && inWindow:
		c.Press(core.AllowKey)
	case name == fyne.KeyN && inWindow:
		c.Press(core.DenyKey)
	default:
		return false
	}
	return true
}

// Answering gives the state of the card's questions, or nil if it has none.
func (c *Card) Answering() *present.Answering {
	if c.asking == nil {
		return nil
	}
	return &c.asking.Answering
}

// Preview marks the options that a typed reply would pick.
func (c *Card) Preview(typed string) {
	if c.asking != nil {
		c.asking.mark(typed)
	}
	if typed != "" {
		c.extend()
	}
}

// Reply answers the current question with a text, or denies the request with it as the reason. It reports whether it
// took the text, and if so calls done later.
func (c *Card) Reply(typed string, done func(error)) (taken bool) {
	switch {
	case c.closed || c.answered || c.settling.Pending():
		return false
	case c.asking != nil:
		return c.asking.submit(typed, done)
	case c.request.Kind == core.QuestionKind || strings.TrimSpace(typed) == "":
		return false
	}
	c.send(c.host.Via, done, core.Deny{Request: c.ID(), Reason: typed})
	return true
}
