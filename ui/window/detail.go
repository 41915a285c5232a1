package window

import (
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/card"
	"skerry/ui/kit"
	"skerry/ui/plain"
	"skerry/ui/theme"
	"skerry/ui/words"
)

const (
	detailMargin = 24
	cardMargin   = 16
	cardRows     = 8
)

// detail is one session: what it is, what it asks, and what it has done.
type detail struct {
	env     kit.Env
	palette *theme.Palette
	canvas  fyne.Canvas

	content, column, heading, asking *fyne.Container
	card                             *card.Card
	activity                         *activity
	wanted                           string // the request that was picked in the inbox
	shownHeading                     string
}

func newDetail(env kit.Env, p *theme.Palette, canvas fyne.Canvas) *detail {
	d := &detail{env: env, palette: p, canvas: canvas, heading: kit.Column(8), asking: kit.Column(0), activity: newActivity(env, p)}
	d.asking.Hide()
	d.column = kit.Column(16, d.heading, d.asking, kit.Grow(d.activity.content))
	d.content = kit.Pad(20, detailMargin, d.column)
	return d
}

func (d *detail) draw(snapshot *core.Snapshot, s *core.Session) {
	d.drawHeading(snapshot, s)
	at := slices.IndexFunc(snapshot.Requests, func(r core.Request) bool { return r.Session == s.ID && r.ID == d.wanted })
	if at < 0 {
		at = slices.IndexFunc(snapshot.Requests, func(r core.Request) bool { return r.Session == s.ID })
	}
	if at < 0 {
		d.closeCard()
	} else {
		if d.card == nil || d.card.ID() != snapshot.Requests[at].ID {
			d.openCard(snapshot.Requests[at])
		}
		d.card.Update(snapshot)
	}
	d.activity.follow(s, len(snapshot.Requests))
	kit.Arrange(d.column)
}

func (d *detail) drawHeading(snapshot *core.Snapshot, s *core.Session) {
	p := d.palette
	title, mode, status := words.Title(s), words.Mode(s.Mode), words.Status(snapshot, s, d.env.Now())
	about := words.Join(s.Label, s.Model, s.Branch, words.PathTail(s.Cwd))
	shown := core.Digest(s.Chip, string(s.State), title, mode, status, about, s.Question)
	if shown == d.shownHeading {
		return
	}
	d.shownHeading = shown
	top := kit.Row(8, kit.Chip(p, plain.Line(s.Chip)), kit.Grow(kit.NewText(title, kit.Heading, p.Text)))
	if mode != "" {
		top.Add(kit.Tag(p, mode))
	}
	kit.Fill(d.heading, top, kit.NewText(about, kit.Detail, p.Dim),
		kit.Row(8, kit.NewIcon(kit.ShapeOf(s.State), p.Of(s.State)), kit.NewText(status, kit.Body, p.Wording(s.State)),
			kit.Grow(kit.NewText(plain.Line(s.Question), kit.Body, p.Dim))))
}

func (d *detail) openCard(request core.Request) {
	d.closeCard()
	p := d.palette
	d.card = card.New(card.Host{
		Env: d.env, Palette: p.OnPanel(), Width: max(d.column.Size().Width, 400) - 2*cardMargin, MaxRows: cardRows,
		Resized: d.column.Refresh, Keyboard: ownKeyboard{d.canvas},
	}, request)
	d.asking.Show()
	kit.Fill(d.asking, kit.Panel(p.Panel, 12, kit.Pad(cardMargin, cardMargin, d.card.Container)))
}

func (d *detail) closeCard() {
	if d.card != nil {
		d.card.Close()
		d.card = nil
		d.asking.Hide()
	}
}

// ownKeyboard is the [card.Keyboard] of a window that has the keyboard anyway.
type ownKeyboard struct{ canvas fyne.Canvas }

func (k ownKeyboard) Take(field fyne.Focusable) { k.canvas.Focus(field) }

func (k ownKeyboard) Return() { k.canvas.Unfocus() }

func (k ownKeyboard) ReturnAtPause() { k.canvas.Unfocus() }
