// Package card shows one request, or one notice about a rule, and takes the answer to it.
package card

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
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
	// Shortcuts are shown on the buttons, where they would act on this card.
	Shortcuts core.Shortcuts
	// Resized is called when the card needs another height.
	Resized  func()
	Keyboard Keyboard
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
	deadline, remark                     *widgets.Text
	opened                               drawerKind
	alike                                []string
	asking                               *asking // of a question

	refusals, approvals           []widgets.Button
	settling, ticking, confirming widgets.Alarm
	closed, answered, typing      bool
}

// New makes the card for a request.
func New(host Host, request core.Request) *Card {
	p := host.Palette
	c := &Card{
		host:     host,
		wish:     widgets.Row(8),
		body:     widgets.Column(8),
		footer:   widgets.Row(12),
		drawer:   widgets.Column(8),
		together: widgets.Row(8),
		deadline: widgets.NewText("", widgets.Detail, p.Dim).Whole(),
		remark:   widgets.NewText("", widgets.Body, p.Coral),
	}
	c.Container = widgets.Column(12, widgets.Column(8, c.wish, c.body), c.footer, c.drawer, c.together, c.remark)
	if theme.Touch { // the card grows upward there, and a second tap must not land on what the first has opened
		c.Objects = []fyne.CanvasObject{c.Objects[0], c.drawer, c.together, c.remark, c.footer}
	}
	c.drawer.Hide()
	c.together.Hide()
	c.remark.Hide()
	c.show(request)
	c.tick()
	if request.Outlined {
		widgets.Ask(host.Env, core.WholeRequest{Request: request.ID}, c.loaded)
	}
	return c
}

// ID gives the id of the card's request.
func (c *Card) ID() string { return c.request.ID }

// Typing reports whether the card has taken the keyboard.
func (c *Card) Typing() bool { return c.typing }

// Close stops the card's clock, and gives back the keyboard.
func (c *Card) Close() {
	c.closed = true
	c.settling.Stop()
	c.ticking.Stop()
	c.confirming.Stop()
	c.enable(false)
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

// Press does what a global shortcut asks of the card.
func (c *Card) Press(key core.ShortcutKey) {
	switch {
	case c.settling.Pending():
	case key == core.DenyKey:
		c.answerVia(core.ViaShortcut, core.Deny{Request: c.ID()})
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

func (c *Card) loaded(whole core.Request, err error) {
	switch {
	case c.closed:
	case err != nil:
		c.fail(err)
	default:
		c.show(whole)
		c.relayout()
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
	if request.Kind == core.QuestionKind {
		c.asking = &asking{card: c}
		c.asking.show()
		return
	}
	c.showApproval()
	c.settle()
}

func (c *Card) relayout() {
	c.Refresh()
	c.host.Resized()
}

func (c *Card) settle() {
	c.enable(false)
	c.settling.Set(c.host.Loop, SettleTime, func() { c.enable(true) })
}

func (c *Card) enable(on bool) {
	for _, button := range c.refusals {
		button.Enable(on)
	}
	for _, button := range c.approvals {
		button.Enable(on && !c.request.Outlined)
	}
}

func (c *Card) tick() {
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

func (c *Card) answer(action core.Action) { c.answerVia(c.host.Via, action) }

// answerVia leaves the card as it is: the next snapshot takes it away.
func (c *Card) answerVia(via core.Via, action core.Action) {
	if c.closed || c.settling.Pending() {
		return
	}
	c.answered = true
	env := c.host.Env
	env.Via = via
	env.Send(action, func(err error) {
		if err != nil && !c.closed {
			c.answered = false
			c.fail(err)
		}
	})
}

func (c *Card) fail(err error) {
	if !errors.Is(err, core.ErrSettled) {
		c.say(present.Problem(err))
	}
}

func (c *Card) say(remark string) {
	c.remark.Set(remark, c.host.Palette.Coral)
	widgets.ShowIf(remark != "", c.remark)
	c.relayout()
}

// footerWidth is what the island has for a card's buttons, less the gaps between them.
const footerWidth = 492

func (c *Card) terminalButton(label string) widgets.Button {
	button := widgets.NewButton(c.host.Palette, translations.T(label), widgets.Quiet, func() {
		c.answer(core.Dismiss{Item: c.ID()})
		if c.host.Jump != nil {
			c.host.Jump(c.request.Session, func(error) {}) // the user knows where it is, if Skerry does not
		}
	})
	widgets.ShowIf(c.content.CanReturn, button.Tile)
	return button
}
