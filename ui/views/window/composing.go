package window

import (
	"unicode"
	"unicode/utf8"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present/compose"
	"skerry/ui/views/card"
	"skerry/ui/widgets"
)

// The methods in this file move text between the composer's field, its draft and the core.

func (c *composer) draft() core.Draft { return c.drafts.of(c.session.ID) }

func (c *composer) typed() core.Typed {
	return core.Typed{Text: c.editor.Written(), Caret: c.editor.Caret()}
}

// part gives the part of a draft that the field is for.
func (c *composer) part(draft *core.Draft) *core.Typed {
	if c.replying {
		return &draft.Reply
	}
	return &draft.Message
}

// restore shows the draft after something other than the user has changed it.
func (c *composer) restore() {
	if c.session.ID == "" {
		return
	}
	draft := c.draft()
	if draft.Reply.Text != "" && (!c.replying || draft.Request != c.card.ID()) {
		c.choosePurpose(c.focused() && c.edited)
	}
	c.fill()
	c.drawState()
}

// choosePurpose decides what the field is for, after the session or its card has changed. A message that the user is
// typing stays a message.
func (c *composer) choosePurpose(typing bool) {
	draft := c.draft()
	otherShown := c.card != nil && c.card.ID() != draft.Request
	if draft.Reply.Text != "" && (otherShown || c.snapshot.RequestIndex(draft.Request) < 0) {
		draft = compose.Release(draft)
		c.drafts.set(draft)
	}
	invited := c.card != nil && compose.InvitesReply(c.card.Request())
	wasReplying := c.replying
	// A draft that waited behind an answer is not being typed, so it goes on waiting behind the next question.
	typingMessage := typing && draft.Message.Text != "" && (!wasReplying || c.editor.Written() != "")
	c.replying = c.card != nil && draft.Reply.Text != "" || invited && !typingMessage
	c.fill()
	c.surprised.Stop()
	if typing && c.replying != wasReplying && (c.replying || c.editor.Written() != "") {
		c.surprised.Set(c.env, card.SettleTime, func() {})
	}
}

// turn has the field take a reply, or a message. The other of the two is kept.
func (c *composer) turn(replying bool) {
	c.surprised.Stop()
	c.replying = replying && c.card != nil
	c.fill()
	c.drawState()
}

func (c *composer) turnOver() {
	c.turn(!c.replying)
	c.takeKeyboard()
}

// drawOther offers what the field is not for at the moment.
func (c *composer) drawOther() {
	draft := c.draft()
	key := ""
	switch {
	case c.card == nil:
	case c.replying && draft.Message.Text != "":
		key = "composer.toDraft"
	case c.replying:
		key = "composer.toMessage"
	case c.card.Request().Kind == core.QuestionKind:
		key = "composer.toAnswer"
	case compose.InvitesReply(c.card.Request()) || draft.Reply.Text != "":
		key = "composer.toReason"
	}
	widgets.ShowIf(key != "", c.other)
	if key != "" {
		c.other.Name = translations.T(key)
		c.otherLabel.Set(c.other.Name, c.palette.Dim)
	}
}

// BeginReply implements [card.Composer].
func (c *composer) BeginReply() {
	c.turn(true)
	if c.hasKeyboard() || c.card.Answering() == nil { // on a phone, ticking an option must not bring up the keyboard
		c.takeKeyboard()
	}
}

// TypedReply implements [card.Composer].
func (c *composer) TypedReply() string {
	draft := c.draft()
	return compose.Expand(draft, draft.Reply.Text)
}

// SendReply implements [card.Composer].
func (c *composer) SendReply() {
	c.turn(true)
	c.reply()
}

// CardChanged implements [card.Composer].
func (c *composer) CardChanged() { c.drawState() }

// fill puts the draft in the field, with the caret where it was.
func (c *composer) fill() {
	draft := c.draft()
	if typed := *c.part(&draft); typed != c.typed() {
		c.editor.Write(typed.Text, typed.Caret)
		c.edited = false
		c.suggester.close()
	}
}

// edit changes the field as if the user had.
func (c *composer) edit(typed core.Typed) {
	c.editor.Write(typed.Text, typed.Caret)
	c.remember()
	c.drawState()
}

func (c *composer) remember() {
	draft := c.draft()
	*c.part(&draft) = c.typed()
	if c.replying {
		draft.Request = c.card.ID()
	}
	c.drafts.set(draft)
}

func (c *composer) moved() {
	// The field calls this whenever it is drawn, also while it has yet to be given another draft.
	draft := c.draft()
	kept := *c.part(&draft)
	if c.editor.Settled() && kept.Text == c.editor.Written() && kept.Caret != c.editor.Caret() {
		c.remember()
		c.suggester.moved()
	}
}

func (c *composer) changed() {
	if c.session.ID == "" {
		return
	}
	// A letter that comes as a question appears was meant to begin a message.
	first, size := utf8.DecodeRuneInString(c.editor.Written())
	if c.surprised.Pending() && c.replying && size == len(c.editor.Written()) && unicode.IsLetter(first) {
		c.replying = c.draft().Message.Text != ""
	}
	if c.replying {
		c.card.Preview(c.editor.Written())
	}
	c.edited = true
	c.remember()
	c.drawState()
	c.suggester.update()
}

// paste takes a picture, which some programs hand over even when asked for text, and any text that is long.
func (c *composer) paste(text string) (taken bool) {
	switch {
	case text == "" || !utf8.ValidString(text):
		c.frame.paste(c.session.ID)
	case compose.IsLong(text):
		c.insert(text)
	default:
		return false
	}
	return true
}

// insert puts a text at the caret or, if it is long, a label that stands for it. It refuses what could never be sent.
func (c *composer) insert(text string) {
	if size := len(compose.Expand(c.draft(), c.editor.Written())) + len(text); size > core.MaxLongMessage {
		c.report(core.NewMessage("talk.tooLong", "Size", size, "Limit", core.MaxLongMessage))
		return
	}
	if compose.IsLong(text) {
		var draft core.Draft
		draft, text = compose.WithPaste(c.draft(), text)
		c.drafts.set(draft)
	}
	typed := c.typed()
	c.edit(compose.Replace(typed, typed.Caret, text))
}

// enter sends, unless the key was meant for what the field held before, or for whatever had the keyboard.
func (c *composer) enter() {
	heldOver := c.field.Repeated() && !c.edited
	if !heldOver && (!c.surprised.Pending() || c.replying) {
		c.send()
	}
}

func (c *composer) send() {
	switch {
	case !c.ready:
	case c.replying:
		c.reply()
	default:
		c.tell(false)
	}
}

func (c *composer) steer() {
	switch {
	case c.steering.Visible() && c.ready:
		c.tell(true)
	case c.focused():
		c.send()
	}
}

func (c *composer) reply() {
	var release func(error) // the card calls back only later
	if c.card.Reply(c.TypedReply(), func(err error) { release(err) }) {
		release = c.takeOut()
	}
}

func (c *composer) tell(steer bool) {
	session := c.session.ID
	tellAfterwards := func() {
		if c.session.ID == session { // or the text stays in its draft
			c.tell(steer)
		}
	}
	if c.upload.holds(tellAfterwards) {
		return
	}
	text := compose.Expand(c.draft(), c.editor.Written())
	c.submit(core.SendMessage{Session: c.session.ID, Text: text, Steer: steer, Resume: !c.session.Live()})
}

// submit empties the field, and gives the text back if the action is refused.
func (c *composer) submit(action core.Action) {
	session := c.session.ID
	if c.resuming == session { // a second message would overtake the first
		return
	}
	message, isMessage := action.(core.SendMessage)
	if isMessage && !c.session.Live() {
		c.resuming = session
		c.resumed = session
	}
	release := c.takeOut()
	c.sent()
	c.env.Send(action, func(err error) {
		c.report(err)
		if c.resuming == session {
			c.resuming = ""
		}
		release(err)
		if isMessage && err == nil {
			c.suggester.keep(message.Text, false)
		}
	})
	if c.card != nil && compose.InvitesReply(c.card.Request()) {
		c.turn(true)
	}
}

// takeOut empties the field. The draft keeps the text until the function that this gives is told how sending went.
func (c *composer) takeOut() func(error) {
	draft := c.draft()
	sent := core.Draft{Session: draft.Session, Request: draft.Request, Pastes: draft.Pastes}
	*c.part(&sent) = c.typed()
	release := c.drafts.hold(sent)
	c.edit(core.Typed{})
	c.edited = false
	c.suggester.close()
	return func(err error) {
		release(err)
		c.restore()
	}
}
