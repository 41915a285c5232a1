// Package card shows one request, or one notice about a rule, and takes the answer to it.
package card

import (
	"cmp"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	// SettleTime is how long a card ignores input after it appears or changes, so
	// that a click meant for what was there before does not land on it.
	SettleTime = 500 * time.Millisecond
	// ConfirmTime is how long a flagged request waits for the second press of its shortcut.
	ConfirmTime = 5 * time.Second
)

// A Host is the view that a card sits in.
type Host struct {
	widgets.Env
	Palette *theme.Palette
	Width   float32
	MaxRows int
	// Home is the user's home folder on the machine that asks.
	Home string
	// Shortcuts are shown on the buttons, where they would act on this card.
	Shortcuts core.Shortcuts
	// Resized is called when the card needs another height.
	Resized  func()
	Keyboard Keyboard
	// Menus, if set, is a window with room for menus. There the card also takes single keys on its own buttons.
	Menus fyne.Canvas
	// Composer, if set, takes whatever is typed for the card, which then has no field of its own.
	Composer Composer
	// Draft, if set, keeps the answers so far, and what is typed into the card's own field.
	Draft Draft
	// TooLate, if set, is called when the card's answer has come after the request was settled.
	TooLate func()
	// Corner is shown at the end of the card's first row.
	Corner []fyne.CanvasObject
}

// A Draft is what the user has written for a request. It outlasts the card.
type Draft interface {
	Get() string
	Set(text string)
	Answers() []string
	SetAnswers(answers []string)
}

// briefDraft is the [Draft] of a card whose host keeps none.
type briefDraft struct {
	text    string
	answers []string
}

func (d *briefDraft) Get() string                 { return d.text }
func (d *briefDraft) Set(text string)             { d.text = text }
func (d *briefDraft) Answers() []string           { return d.answers }
func (d *briefDraft) SetAnswers(answers []string) { d.answers = answers }

// A Composer is the one field of a window. It hands what is typed to [Card.Reply].
type Composer interface {
	// BeginReply has the field take an answer or a reason, and gives it the keyboard.
	BeginReply()
	// TypedReply gives what has been typed for the card.
	TypedReply() string
	// SendReply hands that to the card, as Enter would.
	SendReply()
	// CardChanged says that the card has turned to another question, or that an option was ticked.
	CardChanged()
}

// A Keyboard is lent to a card while the user types in it.
type Keyboard interface {
	Take(field fyne.Focusable)
	Return()
	// ReturnAtPause is for a field that vanishes under the user's fingers. The rest
	// of their sentence must not reach a terminal, where a "y" answers a dialog.
	ReturnAtPause()
}

// A Card belongs to one request for its whole life, so its buttons can answer no other.
type Card struct {
	*fyne.Container
	host    Host
	request core.Request
	content present.Card

	wish, body, footer, drawer, together *fyne.Container
	denying, allowing, remark            *fyne.Container
	deadline                             *widgets.Text
	said                                 string // in the remark
	opened                               drawerKind
	popup                                *widgets.Popup
	alike                                []string

	reason    *field    // of a denial, once its drawer has been opened
	asking    *asking   // of a question
	document  *document // of a plan
	listing   *textview.Listing
	listedFor fyne.Size // the listing's width and rows

	fitted bool    // the host has said how much room there is
	height float32 // at most, if it has

	tiles                          []*widgets.Tile // all that can have the keyboard
	refusals, approvals, terminals []widgets.Button
	settling, ticking, confirming  widgets.Alarm
	closed, answered, typing       bool
	warned                         bool // that allowing does not send what has been typed
}

// New makes the card for a request.
func New(host Host, request core.Request) *Card {
	p := host.Palette
	if host.Draft == nil {
		host.Draft = &briefDraft{}
	}
	c := &Card{
		host:     host,
		wish:     widgets.Row(8),
		body:     widgets.Column(bodyGap),
		footer:   widgets.Row(0),
		drawer:   widgets.Column(8),
		together: widgets.Row(8),
		deadline: widgets.NewText("", widgets.Detail, p.Dim).Whole(),
		remark:   widgets.Column(0),
	}
	top := widgets.Grow(widgets.Column(bodyGap, c.wish, widgets.Grow(c.body)))
	c.Container = widgets.Column(12, top, c.footer, c.drawer, c.together, c.remark)
	// In these the card grows upward, and a second click must not land on what the first has opened.
	if theme.Touch || host.Menus != nil {
		c.Objects = []fyne.CanvasObject{top, c.drawer, c.together, c.remark, c.footer}
	}
	c.drawer.Hide()
	c.together.Hide()
	c.remark.Hide()
	c.show(request)
	c.tick()
	if host.Composer == nil && host.Draft.Get() != "" && c.asking == nil {
		c.opened = denyDrawer
		c.fillDenyDrawer()
		c.drawer.Show()
	}
	if request.Outlined {
		widgets.Ask(host.Env, core.WholeRequest{Request: request.ID}, c.loaded)
	}
	return c
}

// ID gives the id of the card's request.
func (c *Card) ID() string { return c.request.ID }

// Typing reports whether the card has taken the keyboard.
func (c *Card) Typing() bool { return c.typing }

// Request gives the card's request.
func (c *Card) Request() core.Request { return c.request }

// Holds reports whether an object is a part of the card.
func (c *Card) Holds(object fyne.Focusable) bool {
	tile, _ := object.(*widgets.Tile)
	return slices.Contains(c.tiles, tile) || c.document != nil && object == c.document.view
}

// Fit wraps the card for a width, and keeps it within a height. What has no room then scrolls.
func (c *Card) Fit(size fyne.Size, maxRows int) {
	if c.fitted && size == fyne.NewSize(c.host.Width, c.height) && maxRows == c.host.MaxRows {
		return
	}
	c.fitted = true
	c.host.Width = size.Width
	c.host.MaxRows = maxRows
	c.height = size.Height
	c.fit()
}

func (c *Card) fit() {
	widgets.Fill(c.remark, widgets.Prose(c.said, widgets.Body, c.host.Palette.Coral, c.host.Width))
	if c.asking != nil {
		c.asking.fit()
		return
	}
	c.fitButtons()
	if c.content.Plan != "" {
		c.fitPlan()
	} else {
		c.fitCall()
	}
}

// bodyRoom gives the height that the card's other parts leave for its body.
func (c *Card) bodyRoom() float32 { return c.height - c.MinSize().Height + c.body.MinSize().Height }

// Close stops the card's clock, and gives back the keyboard.
func (c *Card) Close() {
	c.closed = true
	c.settling.Stop()
	c.ticking.Stop()
	c.confirming.Stop()
	c.enable(false)
	if c.popup != nil {
		c.popup.Close()
	}
	if c.typing && !c.answered {
		c.host.Keyboard.ReturnAtPause()
	} else {
		c.returnKeyboard()
	}
}

// Update takes in a newer snapshot, in which the request is still open.
func (c *Card) Update(snapshot *core.Snapshot) {
	request := snapshot.Requests[snapshot.RequestIndex(c.ID())]
	if !request.Deadline.Equal(c.request.Deadline) {
		c.request.Deadline = request.Deadline
		c.tick()
	}
	if alike := snapshot.Duplicates(request); !slices.Equal(alike, c.alike) {
		c.alike = alike
		c.showAlike()
	}
}

func (c *Card) loaded(whole core.Request, err error) {
	switch {
	case c.closed:
	case err != nil:
		c.fail(err)
	default:
		c.show(whole)
		c.relayout()
		c.tellComposer()
	}
}

func (c *Card) tellComposer() {
	if c.host.Composer != nil {
		c.host.Composer.CardChanged()
	}
}

func (c *Card) show(request core.Request) {
	p := c.host.Palette
	c.request = request
	c.content = present.CardOf(request)
	reason := present.Join(c.content.Origin, c.content.Reason)
	widgets.Fill(c.wish,
		widgets.NewIcon(widgets.Diamond, p.Amber),
		widgets.NewText(c.content.Wish, widgets.Strong, p.Amber),
		widgets.Grow(widgets.NewText(reason, widgets.Body, p.Dim)),
		c.deadline,
	)
	c.wish.Objects = append(c.wish.Objects, c.host.Corner...)
	c.listedFor = fyne.Size{}
	if len(c.content.Questions) > 0 {
		c.asking = newAsking(c)
	} else {
		c.showButtons()
	}
	c.fit()
	c.Settle()
}

func (c *Card) relayout() {
	c.Refresh()
	c.host.Resized()
}

// Settle has the card ignore input for a moment.
func (c *Card) Settle() {
	if c.closed {
		return
	}
	c.enable(false)
	c.settling.Set(c.host.Loop, SettleTime, func() { c.enable(true) })
}

func (c *Card) enable(on bool) {
	on = on && !c.answered
	for _, button := range c.refusals {
		button.Enable(on)
	}
	for _, button := range c.approvals {
		button.Enable(on && !c.request.Outlined)
	}
}

func (c *Card) tick() {
	if c.answered && theme.Touch {
		c.deadline.Set(translations.T("web.sending"), c.host.Palette.Text)
		widgets.Arrange(c.wish)
		return
	}
	if c.request.Deadline.IsZero() {
		return
	}
	left := c.request.Deadline.Sub(c.host.Now())
	c.deadline.Set(translations.T("card.countdown", "Time", present.Countdown(left)), c.host.Palette.Dim)
	widgets.Arrange(c.wish)
	if left > 0 {
		c.ticking.Set(c.host.Loop, cmp.Or(left%time.Second, time.Second), c.tick)
	}
}

func (c *Card) takeKeyboard(field fyne.Focusable) {
	c.typing = true
	c.host.Keyboard.Take(field)
	c.extend()
}

func (c *Card) returnKeyboard() {
	if c.typing {
		c.typing = false
		c.host.Keyboard.Return()
	}
}

// extend keeps the request from running out while the user is busy with it.
func (c *Card) extend() {
	if !c.request.Deadline.IsZero() {
		c.host.Send(core.ExtendRequest{Request: c.ID()}, nil)
	}
}

func (c *Card) say(remark string) {
	c.said = remark
	widgets.ShowIf(remark != "", c.remark)
	c.fit()
	c.relayout()
}

func (c *Card) terminalButton(label string) widgets.Button {
	button := c.own(widgets.NewButton(c.host.Palette, translations.T(label), widgets.Quiet, c.handBack))
	widgets.ShowIf(c.content.CanReturn, button.Tile)
	return button
}

// handBack leaves the request to the agent's own prompt.
func (c *Card) handBack() {
	if c.closed || c.settling.Pending() {
		return
	}
	c.answer(core.Dismiss{Item: c.ID()})
	if c.host.Jump != nil {
		c.host.Jump(c.request.Session, func(error) {}) // the user knows where it is, if Skerry does not
	}
}
