package window

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/views/sendfiles"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	leastRows  = 2
	mostRows   = 6
	mostQueued = 3
	// Drafts are kept by session. A long paste is kept among them, under this and its label.
	pasteKey = "paste:"
)

// composer takes messages for the selected session, under those that have not arrived yet.
type composer struct {
	*frame
	content, pending, entry, quick *fyne.Container
	commandRow                     *fyne.Container
	field                          *widgets.Field
	hint                           *widgets.Text
	button, steering, command      widgets.Button
	takesCommands                  bool

	resized, sent func()

	rows      int
	session   string
	drafts    map[string]string
	shown     []core.OutboxItem
	shownMost int
}

func newComposer(f *frame, resized, sent func()) *composer {
	c := &composer{
		frame:   f,
		resized: resized,
		sent:    sent,
		rows:    leastRows,
		pending: widgets.Column(4),
		quick:   widgets.Row(4),
		field:   widgets.NewArea("", 2),
		hint:    widgets.NewText("", widgets.Detail, f.palette.Dim),
		drafts:  map[string]string{},
	}
	c.button = widgets.NewButton(f.palette, translations.T("composer.send"), widgets.Primary, c.send)
	c.steering = widgets.NewButton(f.palette, translations.T("composer.steer"), widgets.Ordinary, c.steer)
	c.command = widgets.NewButton(f.palette, translations.T("command.run"), widgets.Ordinary, c.runCommand)
	c.commandRow = widgets.Row(0, c.command.Tile)
	c.commandRow.Hide()
	c.button.Enable(false)
	c.steering.Enable(false)
	c.field.OnSubmitted = func(string) { c.send() }
	c.field.OnChanged = c.changed
	c.field.OnPaste = c.paste
	c.entry = widgets.Row(8, widgets.Grow(c.field), c.steering.Tile, c.button.Tile)
	c.pending.Hide()
	if theme.Touch {
		c.forTouch()
	}
	c.content = widgets.Column(6, c.pending, c.quick, c.commandRow, c.entry, c.hint)
	return c
}

// forTouch adds a way to attach a picture, and replies that need no typing.
func (c *composer) forTouch() {
	p := c.palette
	attach := widgets.NewIconButton(p, translations.T("launch.image"), widgets.Plus, widgets.Ordinary, func() {
		session := c.session
		sendfiles.Pick(c.env, func(attachment sendfiles.Attachment, err error) {
			c.report(err)
			if err == nil {
				attachment.Send(c.env, session, c.report)
			}
		})
	})
	c.entry.Objects = slices.Insert(c.entry.Objects, 0, fyne.CanvasObject(attach.Tile))
	for _, reply := range []string{"goOn", "test", "commit"} {
		text := translations.T("quick." + reply)
		c.quick.Add(widgets.NewButton(p, text, widgets.Quiet, func() { c.field.SetText(text) }).Tile)
	}
}

// changed lets the field grow with its text.
func (c *composer) changed(text string) {
	c.button.Enable(strings.TrimSpace(text) != "")
	c.steering.Enable(strings.TrimSpace(text) != "")
	if c.quick.Visible() && text != "" {
		c.quick.Hide()
		c.resized()
	}
	if c.offersCommand() != c.commandRow.Visible() {
		widgets.ShowIf(c.offersCommand(), c.commandRow)
		c.resized()
	}
	rows := 0
	for line := range strings.SplitSeq(text, "\n") {
		rows += 1 + int(float32(utf8.RuneCountInString(line))*widgets.Body.Width("n")/max(c.field.Size().Width, 200))
	}
	rows = min(max(rows, leastRows), mostRows)
	if rows != c.rows {
		c.rows = rows
		c.field.SetMinRowsVisible(rows)
		c.resized()
	}
}

// offersCommand reports whether the draft could be run as one of the agent's commands. Enter still sends it as text.
func (c *composer) offersCommand() bool {
	return c.takesCommands && core.IsCommand(c.field.Text)
}

func (c *composer) allDrafts() map[string]string {
	c.drafts[c.session] = c.field.Text
	return c.drafts
}

// commands gives what the composer adds to the command palette.
func (c *composer) commands() []widgets.Command { return nil }

// hasDraft reports whether the user has begun a message to the session that is shown.
func (c *composer) hasDraft() bool { return c.field.Text != "" }

// typeLetter takes a letter that was typed while nothing had the keyboard.
func (c *composer) typeLetter(letter rune) {
	c.focus()
	if c.canvas.Focused() == c.field {
		c.field.TypedRune(letter)
	}
}

func (c *composer) focus() {
	if c.entry.Visible() {
		c.canvas.Focus(c.field)
	}
}

// paste takes a picture, which some programs hand over even when asked for text, and refuses what could never be sent.
func (c *composer) paste(text string) (taken bool) {
	switch {
	case text == "" || !utf8.ValidString(text):
		c.frame.paste(c.session)
	case len(text) > core.MaxLongMessage:
		c.report(core.NewMessage("talk.tooLong", "Size", len(text), "Limit", core.MaxLongMessage))
	case len(text) > core.MaxMessage:
		for _, letter := range c.labelFor(text) {
			c.field.TypedRune(letter)
		}
	default:
		return false
	}
	return true
}

// labelFor keeps a long paste out of the field, which would take minutes to wrap it.
func (c *composer) labelFor(text string) string {
	for n := 1; ; n++ {
		label := translations.T("composer.pasted", "N", n, "Size", present.Size(int64(len(text))))
		if c.drafts[pasteKey+label] == "" {
			c.drafts[pasteKey+label] = text
			return label
		}
	}
}

func (c *composer) forgetPastes(sent string) {
	maps.DeleteFunc(c.drafts, func(key, _ string) bool {
		label, isPaste := strings.CutPrefix(key, pasteKey)
		return isPaste && strings.Contains(sent, label)
	})
}

// message gives the draft with each paste in place of its label.
func (c *composer) message() string {
	var pairs []string
	for key, text := range c.drafts {
		if label, isPaste := strings.CutPrefix(key, pasteKey); isPaste {
			pairs = append(pairs, label, text)
		}
	}
	return strings.NewReplacer(pairs...).Replace(c.field.Text)
}

func (c *composer) send() { c.tell(false) }

func (c *composer) steer() {
	if c.canvas.Focused() == c.field || c.steering.Visible() {
		c.tell(c.steering.Visible())
	}
}

func (c *composer) runCommand() { c.submit(core.RunCommand{Session: c.session, Command: c.field.Text}) }

func (c *composer) tell(steer bool) {
	c.submit(core.SendMessage{Session: c.session, Text: c.message(), Steer: steer})
}

// submit empties the field, and gives the text back if the action is refused.
func (c *composer) submit(action core.Action) {
	session := c.session
	text := c.field.Text
	if strings.TrimSpace(text) == "" {
		return
	}
	c.field.SetText("")
	c.sent()
	c.env.Send(action, func(err error) {
		c.report(err)
		switch {
		case err == nil:
			c.forgetPastes(text)
		case session == c.session:
			c.field.SetText(text + c.field.Text)
		default:
			c.drafts[session] = text + c.drafts[session]
		}
	})
}

func (c *composer) draw(s *core.Session, not core.DisabledReasons) {
	if s.ID != c.session {
		c.drafts[c.session] = c.field.Text
		c.session = s.ID
		c.field.SetText(c.drafts[s.ID])
	}
	c.takesCommands = not.Command == nil
	widgets.ShowIf(c.offersCommand(), c.commandRow)
	placeholder := translations.T("composer.reply")
	hint := translations.T("composer.keys")
	switch {
	case not.Send != nil:
		hint = present.Problem(not.Send)
	case slices.ContainsFunc(c.snapshot.Requests, func(r core.Request) bool { return r.Session == s.ID && r.AfterTurn() }):
	case s.Busy() && s.Hosting.Structured:
		placeholder = translations.T("composer.queue")
		hint = translations.T("composer.steerKeys")
	case s.Busy():
		placeholder = translations.T("composer.queue")
	case not.Wake != nil:
		hint = present.Problem(not.Wake)
	}
	if placeholder != c.field.PlaceHolder {
		c.field.SetPlaceHolder(placeholder)
	}
	c.hint.Set(hint, c.palette.Dim)
	widgets.ShowIf(hint == translations.T("composer.steerKeys"), c.steering.Tile)
	widgets.Arrange(c.entry)
	// A draft stays, to be copied.
	widgets.ShowIf(not.Send == nil && s.Live() || c.field.Text != "", c.entry)
	if !c.entry.Visible() && c.canvas.Focused() == c.field {
		c.canvas.Unfocus()
	}
	pending := slices.DeleteFunc(slices.Clone(c.outbox), func(p core.OutboxItem) bool {
		return p.Session != s.ID || p.State == core.Delivered
	})
	most := mostQueued
	if c.snapshot.Asks(s.ID) || c.short() {
		most = 1
	}
	aboutKeys := hint == translations.T("composer.keys") || hint == translations.T("composer.steerKeys")
	widgets.ShowIf((!c.short() || !c.snapshot.Asks(s.ID)) && (!theme.Touch || !aboutKeys), c.hint)
	widgets.ShowIf(theme.Touch && c.entry.Visible() && c.field.Text == "" && !s.Busy(), c.quick)
	if !reflect.DeepEqual(pending, c.shown) || most != c.shownMost {
		c.shown = pending
		c.shownMost = most
		var rows []fyne.CanvasObject
		for _, item := range pending[:min(len(pending), most)] {
			rows = append(rows, c.outboxRow(item, ""))
		}
		if more := len(pending) - most; more > 0 && (c.hint.Visible() || theme.Touch) {
			rows = append(rows, widgets.NewText(translations.T("composer.more", "N", more), widgets.Detail, c.palette.Dim))
		}
		widgets.ShowIf(len(rows) > 0, c.pending)
		widgets.Fill(c.pending, rows...)
	}
	widgets.Arrange(c.content)
}
