// Package card shows one request, and takes the answer to it.
package card

import (
	"cmp"
	"errors"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/diffview"
	"skerry/ui/kit"
	"skerry/ui/plain"
	"skerry/ui/theme"
	"skerry/ui/words"
)

// SettleTime is how long a card ignores input after it appears or moves, so
// that a click meant for what was there before does not land on it.
const SettleTime = 500 * time.Millisecond

// A Host is the view that a card sits in.
type Host struct {
	kit.Env
	Palette *theme.Palette
	Width   float32
	MaxRows int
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

	body             *fyne.Container
	extent, deadline *kit.Text
	wish             *fyne.Container
	drawer           *fyne.Container
	opened           drawerKind
	failure          *kit.Text

	refusals, approvals []kit.Button
	settling            kit.Alarm
	ticking             kit.Alarm
	closed, answered    bool
}

// New makes the card for a request.
func New(host Host, request core.Request) *Card {
	p := host.Palette
	c := &Card{
		host: host, request: request, body: kit.Column(0), drawer: kit.Column(8),
		extent: kit.NewText("", kit.Detail, p.Dim).Whole(), deadline: kit.NewText("", kit.Detail, p.Dim).Whole(),
		failure: kit.NewText("", kit.Detail, p.Coral),
	}
	c.wish = kit.Row(8)
	c.drawer.Hide()
	c.failure.Hide()
	folder := kit.NewText(translations.T("card.folder", "Path", plain.Line(words.PathTail(request.Cwd))), kit.Detail, p.Dim)
	kit.ShowIf(request.Cwd != "", folder)
	c.extent.Hide()
	c.Container = kit.Column(12,
		kit.Column(8, c.wish, c.body, kit.Row(8, folder, kit.Space(), c.extent)),
		c.buttons(), c.drawer, c.failure)
	c.show(request)
	c.tick()
	if request.Outlined {
		kit.Ask(host.Env, core.WholeRequest{Request: request.ID}, c.loaded)
	}
	return c
}

// ID gives the id of the card's request.
func (c *Card) ID() string { return c.request.ID }

// Close stops the card's clock, and gives back the keyboard.
func (c *Card) Close() {
	c.closed = true
	c.settling.Stop()
	c.ticking.Stop()
	c.enable(false)
	switch {
	case c.opened == reasonDrawer && c.answered:
		c.host.Keyboard.Return()
	case c.opened == reasonDrawer:
		c.host.Keyboard.ReturnAtPause()
	}
}

// Update takes in a newer snapshot's view of the request.
func (c *Card) Update(request core.Request) {
	if !request.Deadline.Equal(c.request.Deadline) {
		c.request.Deadline = request.Deadline
		c.tick()
	}
}

func (c *Card) buttons() fyne.CanvasObject {
	p, id := c.host.Palette, c.request.ID
	terminal := kit.NewButton(p, translations.T("card.terminal"), kit.Quiet, func() { c.answer(core.Dismiss{Request: id}) })
	deny := kit.NewButton(p, translations.T("card.deny"), kit.Ordinary, func() { c.answer(core.Deny{Request: id}) })
	denyMore := kit.NewIconButton(p, translations.T("card.denyMore"), kit.Down, kit.Ordinary, func() { c.toggle(reasonDrawer) })
	allow := kit.NewButton(p, translations.T("card.allow"), kit.Primary, func() { c.answer(core.Allow{Request: id}) })
	allowMore := kit.NewIconButton(p, translations.T("card.allowMore"), kit.Down, kit.Primary, func() { c.toggle(sessionDrawer) })
	c.refusals, c.approvals = []kit.Button{terminal, deny, denyMore}, []kit.Button{allow, allowMore}
	return kit.Row(12, terminal.Tile, kit.Space(), kit.Row(2, deny.Tile, denyMore.Tile), kit.Row(2, allow.Tile, allowMore.Tile))
}

func (c *Card) loaded(whole core.Request, err error) {
	if c.closed {
		return
	}
	if err != nil {
		c.fail(err)
		return
	}
	c.show(whole)
	c.Refresh()
	c.host.Resized()
}

func (c *Card) show(request core.Request) {
	p := c.host.Palette
	c.request = request
	lines := diffview.OfCall(request.Call, request.Cwd)
	if request.Outlined {
		lines = diffview.OfText(translations.T("card.loading"), diffview.Aside)
	}
	view := diffview.New(p, lines, c.host.Width, c.host.MaxRows)
	switch rows, scrolls := view.Rows(); {
	case scrolls:
		c.extent.Set(translations.T("card.scrolls", "Count", rows), p.Amber)
	case len(lines) > 1 && request.Call.Command != "":
		c.extent.Set(translations.T("card.lines", "Count", len(lines)), p.Dim)
	}
	kit.ShowIf(c.extent.String() != "", c.extent)
	kit.Fill(c.body, view)

	reason := plain.Line(core.Headline(request.Call.Reason))
	if request.Subagent != "" {
		reason = words.Join(translations.T("card.subagent"), reason)
	}
	kit.Fill(c.wish, kit.NewIcon(kit.Diamond, p.Amber), kit.NewText(words.Wish(request), kit.Strong, p.Amber),
		kit.Grow(kit.NewText(reason, kit.Body, p.Dim)), c.deadline)
	c.Settle()
}

// Settle makes the card ignore input for a moment. Its host calls it whenever it moves the card.
func (c *Card) Settle() {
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
	c.deadline.Set(translations.T("card.countdown", "Time", words.Countdown(left)), c.host.Palette.Dim)
	kit.Arrange(c.wish)
	if left > 0 {
		c.ticking.Set(c.host.Loop, cmp.Or(left%time.Second, time.Second), c.tick)
	}
}

// answer leaves the card as it is: the next snapshot takes it away.
func (c *Card) answer(action core.Action) {
	if c.closed || c.settling.Pending() {
		return
	}
	c.answered = true
	c.host.Send(action, func(err error) {
		if err != nil && !c.closed {
			c.fail(err)
		}
	})
}

func (c *Card) fail(err error) {
	if !errors.Is(err, core.ErrSettled) {
		c.failure.Set(words.Problem(err), c.host.Palette.Coral)
		c.failure.Show()
		c.host.Resized()
	}
}
