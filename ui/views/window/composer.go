package window

import (
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/compose"
	"skerry/ui/views/card"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	mostRows      = 6
	mostShortRows = 3 // in a low window
	// With less width than this, the field's helpers give their room to the hint while it says what Enter will do.
	roomyComposer = 560
)

// composer is a session's one field. It takes a reply to the request on screen, or else a message.
type composer struct {
	*frame
	content, entry, quick, below, helpers *fyne.Container
	editor                                *widgets.Editor
	field                                 *widgets.Field // the editor's
	hint, otherLabel                      *widgets.Text
	other, steering                       *widgets.Tile
	button                                widgets.Button
	pending                               *pendingList
	upload                                *upload
	suggester                             *suggester

	resized, sent func()

	session  core.Session
	not      core.DisabledReasons
	card     *card.Card // the one on screen, or nil
	replying bool       // the field holds the draft's reply, and not its message
	resuming string     // the session that a message is resuming

	rows   int
	ready  bool
	width  float32
	edited bool // by the user, since the field was filled or got the keyboard
	// surprised is pending just after the field has changed its purpose under the user's fingers.
	surprised widgets.Alarm
}

func newComposer(f *frame, resized, sent func()) *composer {
	p := f.palette
	c := &composer{
		frame:      f,
		resized:    resized,
		sent:       sent,
		rows:       1,
		pending:    newPendingList(f),
		upload:     newUpload(f, resized),
		quick:      widgets.Row(4),
		editor:     widgets.NewEditor(),
		hint:       widgets.NewText("", widgets.Detail, p.Dim),
		otherLabel: widgets.NewText("", widgets.Caption, p.Dim).Whole(),
	}
	c.field = c.editor.Field
	c.drafts = newDraftBook(f.env, c.restore)
	c.suggester = newSuggester(c)
	c.button = widgets.NewButton(p, translations.T("composer.send"), widgets.Primary, func() {
		if c.hasKeyboard() {
			c.takeKeyboard() // the click has taken it from the field
		}
		c.send()
	})
	c.button.Enable(false)
	c.other = widgets.NewTile(p, widgets.Pad(3, 6, c.otherLabel), c.turnOver)
	c.steering = c.helper("composer.steer", translations.T("composer.steer"), c.steer)
	c.helpers = widgets.Row(0,
		c.helper("composer.files", "@", func() { c.begin("@") }),
		c.helper("composer.commands", "/", func() { c.begin("/") }),
	)
	c.field.OnSubmitted = func(string) { c.enter() }
	c.editor.OnEdited = c.changed
	c.field.OnCursorChanged = c.moved
	c.field.OnPaste = c.paste
	c.field.OnKey = c.key
	c.field.OnShortcut = c.shortcut
	c.entry = widgets.Row(8, widgets.Grow(c.field), c.button.Tile)
	c.below = widgets.Row(4, widgets.Grow(c.hint), c.steering, c.other, c.helpers)
	if theme.Touch {
		c.forTouch()
	} else {
		c.helpers.Add(widgets.NewIconTile(p, translations.T("composer.prompts"), widgets.Clock, c.showPrompts))
		c.other.Tip = chord(fyne.KeyM)
	}
	c.content = widgets.Column(4, c.pending.content, c.upload.content, c.quick, c.entry, c.below)
	return c
}

// helper makes one of the small buttons under the field.
func (c *composer) helper(key, label string, action func()) *widgets.Tile {
	text := widgets.NewText(label, widgets.Caption, c.palette.Dim).Whole()
	tile := widgets.NewTile(c.palette, widgets.Pad(3, 8, widgets.Row(0, text)), action)
	tile.Name = translations.T(key)
	if tile.Name != label {
		tile.Tip = tile.Name
	}
	return tile
}

// forTouch adds a way to attach a picture, and replies that need no typing.
func (c *composer) forTouch() {
	p := c.palette
	attach := widgets.NewIconButton(p, translations.T("launch.image"), widgets.Plus, widgets.Ordinary, func() {
		c.upload.pick(c.session.ID)
	})
	c.entry.Objects = slices.Insert(c.entry.Objects, 0, fyne.CanvasObject(attach.Tile))
	for _, reply := range []string{"goOn", "test", "commit"} {
		text := translations.T("quick." + reply)
		c.quick.Add(widgets.NewButton(p, text, widgets.Quiet, func() { c.field.SetText(text) }).Tile)
	}
}

// draw shows a session, with the card that is on screen for it.
func (c *composer) draw(s *core.Session, not core.DisabledReasons, shown *card.Card) {
	switched := s.ID != c.session.ID
	c.session = *s
	c.not = not
	c.drafts.load()
	if switched || shown != c.card {
		c.card = shown
		c.choosePurpose(!switched && c.focused())
	}
	c.suggester.follow(s)
	c.pending.draw(s.ID)
	c.drawState()
}

// allow says anew what the session can be told.
func (c *composer) allow(not core.DisabledReasons) {
	c.not = not
	c.drawState()
}

// leave is for when the field goes out of sight.
func (c *composer) leave() {
	c.suggester.leave()
	c.drafts.leave()
}

func (c *composer) purpose() compose.Purpose {
	typed := c.editor.Written()
	if c.card == nil {
		return compose.ForMessage(&c.session, c.not, nil, typed)
	}
	request := c.card.Request()
	switch {
	case !c.replying:
		return compose.ForMessage(&c.session, c.not, &request, typed)
	case c.card.Answering() != nil:
		return compose.ForAnswer(c.card.Answering(), typed)
	}
	return compose.ForReason(request, typed)
}

// drawState says what the field is for. It runs at every key, so it touches only what has changed.
func (c *composer) drawState() {
	p := c.palette
	before := c.content.MinSize()
	purpose := c.purpose()
	hint := purpose.Hint
	ink := p.Dim
	switch marked := c.suggester.list.current(); {
	case marked != nil:
		hint = marked.Hint()
	case c.drafts.failure != nil && c.editor.Written() != "" && !c.replying:
		hint = translations.T("composer.unsaved", "Cause", present.Problem(c.drafts.failure))
		ink = p.Coral
	case c.resuming == c.session.ID:
		hint = translations.T("composer.resuming")
	case c.replying:
		ink = p.Amber
	}
	c.hint.Set(hint, ink)
	if placeholder := c.shortened(purpose.Placeholder); placeholder != c.field.PlaceHolder {
		c.field.SetPlaceHolder(placeholder)
	}
	if purpose.Ready != c.ready {
		c.ready = purpose.Ready
		c.button.Enable(c.ready)
	}
	widgets.ShowIf(purpose.Open || c.editor.Written() != "", c.entry) // a draft stays, to be copied
	if !c.entry.Visible() && c.focused() {
		c.canvas.Unfocus()
	}
	c.drawOther()
	roomy := c.width >= roomyComposer
	widgets.ShowIf(purpose.Open && !c.replying && !theme.Touch && (roomy || purpose.OnlyKeys), c.helpers)
	widgets.ShowIf(purpose.Steers, c.steering)
	widgets.ShowIf(!theme.Touch || !purpose.OnlyKeys, c.hint)
	widgets.ShowIf(c.hint.Visible() || c.steering.Visible() || c.other.Visible(), c.below)
	invitesQuick := c.entry.Visible() && c.editor.Written() == "" && c.session.Live() && !c.session.Busy()
	widgets.ShowIf(theme.Touch && invitesQuick, c.quick)
	c.grow()
	widgets.Arrange(c.content)
	widgets.Arrange(c.below)
	if c.content.MinSize().Height != before.Height {
		c.resized()
	}
}

// shortened cuts a placeholder that would wrap out of a field of one row.
func (c *composer) shortened(placeholder string) string {
	const padding = 24
	room := c.field.Size().Width - padding
	if theme.Touch || room <= 0 {
		return placeholder
	}
	for letters := []rune(placeholder); len(letters) > 1 && widgets.Body.Width(placeholder) > room; {
		letters = letters[:len(letters)-1]
		placeholder = string(letters) + "…"
	}
	return placeholder
}

// grow gives the field as many rows as its text needs.
func (c *composer) grow() {
	most := mostRows
	if c.short() {
		most = mostShortRows
	}
	lettersInRow := int(max(c.field.Size().Width, 200) / widgets.Body.Width("n"))
	rows := 0
	for line := range strings.SplitSeq(c.editor.Written(), "\n") {
		rows += 1 + utf8.RuneCountInString(line)/lettersInRow
	}
	rows = min(rows, most)
	if theme.Touch {
		rows = max(rows, 2)
	}
	if rows != c.rows {
		c.rows = rows
		c.field.SetMinRowsVisible(rows)
	}
}

// MinSize implements [fyne.Layout]. The composer lays itself out, in line with the card.
func (c *composer) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, c.content.MinSize().Height+2*cardGap)
}

// Layout implements [fyne.Layout].
func (c *composer) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	side := sideInset(size.Width)
	widgets.Place(c.content, fyne.NewPos(side, cardGap), size.SubtractWidthHeight(2*side, 2*cardGap))
	if size.Width != c.width && c.session.ID != "" {
		c.width = size.Width
		c.env.After(0, c.drawState)
	}
}

func (c *composer) focused() bool { return c.canvas.Focused() == c.field }

// hasDraft reports whether the user has begun a message to the session that is shown.
func (c *composer) hasDraft() bool { return c.editor.Written() != "" }

// focus gives the field the keyboard. If a question is open, the field is then for that.
func (c *composer) focus() {
	if c.card != nil && compose.InvitesReply(c.card.Request()) && !c.focused() {
		c.turn(true)
	}
	c.takeKeyboard()
}

func (c *composer) takeKeyboard() {
	if c.entry.Visible() && !c.focused() {
		c.edited = false
		c.canvas.Focus(c.field)
	}
}

// typeLetter takes a letter that was typed while nothing had the keyboard.
func (c *composer) typeLetter(letter rune) {
	c.takeKeyboard()
	if c.focused() {
		c.field.TypedRune(letter)
	}
}

func (c *composer) key(name fyne.KeyName) (taken bool) {
	switch {
	case c.suggester.key(name):
	case name == fyne.KeyUp && c.editor.Written() == "" && !c.replying:
		c.suggester.recall(false)
	case name == fyne.KeyEscape && c.replying && !compose.InvitesReply(c.card.Request()):
		c.turn(false)
	default:
		return false
	}
	return true
}

func (c *composer) shortcut(name fyne.KeyName) (taken bool) {
	switch {
	case name == fyne.KeyM && c.other.Visible():
		c.turnOver()
	case name == fyne.KeyR:
		c.showPrompts()
	case name == fyne.KeyS:
		c.suggester.savePrompt()
	default:
		return false
	}
	return true
}

// commands gives what the composer adds to the command palette.
func (c *composer) commands() (commands []widgets.Command) {
	if c.session.ID == "" {
		return nil
	}
	add := func(offered bool, label string, key fyne.KeyName, run func()) {
		command := widgets.Command{Label: label, Run: func() {
			c.open(Place{Tab: Sessions, Session: c.session.ID, Typing: true})
			run()
		}}
		if key != "" {
			command.Keys = chord(key)
		}
		if offered {
			commands = append(commands, command)
		}
	}
	wasReplying := c.replying
	add(c.other.Visible(), c.other.Name, fyne.KeyM, func() { c.turn(!wasReplying) })
	add(true, translations.T("composer.files"), "", func() { c.begin("@") })
	add(true, translations.T("composer.commands"), "", func() { c.begin("/") })
	add(true, translations.T("composer.prompts"), fyne.KeyR, c.showPrompts)
	typed := compose.Expand(c.draft(), c.editor.Written())
	add(typed != "", translations.T("composer.savePrompt"), fyne.KeyS, func() { c.suggester.keep(typed, true) })
	saved := slices.DeleteFunc(compose.Prompts(c.suggester.prompts, true), func(s compose.Suggestion) bool {
		return !s.Prompt.Saved
	})
	for _, prompt := range saved {
		add(true, translations.T("composer.usePrompt", "Prompt", prompt.Label), "", func() {
			c.turn(false)
			c.insert(prompt.Text)
		})
	}
	for _, prompt := range saved {
		remove := func() { c.suggester.remove(prompt.Text) }
		add(true, translations.T("composer.deleteNamed", "Prompt", prompt.Label), "", remove)
	}
	return commands
}

func (c *composer) showPrompts() {
	c.takeKeyboard()
	c.suggester.recall(true)
}

// begin types the sign that opens the list of files or of commands.
func (c *composer) begin(sign string) {
	c.turn(false)
	c.takeKeyboard()
	typed := c.typed()
	if sign == "/" {
		typed.Caret = 0
	} else if typed.Caret > 0 {
		sign = " " + sign
	}
	if sign != "/" || !strings.HasPrefix(typed.Text, "/") {
		c.edit(compose.Replace(typed, typed.Caret, sign))
	}
	c.suggester.update()
}
