package island

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/triage"
	"skerry/ui/views/card"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

const (
	requestWidth  = 560
	requestMargin = 16
	cardChrome    = 240 // the card's height without its text, at most
	leastRows     = 4
	mostRows      = 16
)

// queue shows one open request at a time, the most urgent first. That request stays until it is settled or the user
// turns to another, even if a more urgent one comes.
type queue struct {
	env     widgets.Env
	surface Surface
	redraw  func()

	content, heading, pager *fyne.Container
	position                *widgets.Text
	card                    *card.Card
	current                 string // the request to show, for as long as it is open
}

func newQueue(env widgets.Env, surface Surface, redraw func(), turn func(pages int)) *queue {
	q := &queue{
		env:      env,
		surface:  surface,
		redraw:   redraw,
		position: widgets.NewText("", widgets.Detail, palette.Dim).Whole(),
	}
	arrow := func(name string, shape widgets.Shape, pages int) fyne.CanvasObject {
		tile := widgets.NewTile(palette, widgets.Pad(4, 4, widgets.NewIcon(shape, palette.Dim)), func() { turn(pages) })
		tile.Name = name
		return tile
	}
	previous := arrow(translations.T("queue.previous"), widgets.Left, -1)
	next := arrow(translations.T("queue.next"), widgets.Right, 1)
	q.pager = widgets.Row(2, previous, q.position, next)
	return q
}

func (q *queue) clear() {
	if q.card != nil {
		q.card.Close()
		q.card = nil
	}
}

func (q *queue) draw(snapshot *core.Snapshot) (fyne.CanvasObject, fyne.Size) {
	order := triage.Queue(snapshot)
	count := len(order)
	at := max(slices.Index(order, q.current), 0)
	q.current = order[at]
	if q.card == nil || q.card.ID() != q.current {
		q.show(snapshot, snapshot.Requests[snapshot.RequestIndex(q.current)])
	}
	q.card.Update(snapshot)
	q.position.Set(translations.T("queue.place", "N", at+1, "Total", count), palette.Dim)
	widgets.ShowIf(count > 1, q.pager)
	widgets.Arrange(q.heading)
	return q.content, fyne.NewSize(requestWidth, q.content.MinSize().Height)
}

func (q *queue) show(snapshot *core.Snapshot, request core.Request) {
	q.clear()
	rows := int((q.surface.ScreenHeight()*screenShare - cardChrome) / textview.ListingRowHeight)
	s := snapshot.Session(request.Session)
	q.card = card.New(card.Host{
		Env:       q.env,
		Home:      snapshot.HomeOf(s.Machine),
		Palette:   palette,
		Width:     requestWidth - 2*requestMargin,
		MaxRows:   min(max(rows, leastRows), mostRows),
		Shortcuts: snapshot.Settings.Shortcuts,
		Resized:   q.redraw,
		Keyboard:  q.surface,
	}, request)
	q.heading = widgets.Row(8,
		widgets.NewPuffin(assets.Alert, puffinSize).Image,
		widgets.Chip(palette, present.SafeLine(s.Badge)),
		widgets.NewText(present.Place(s), widgets.Title, palette.Text).AtMost(240),
		widgets.Grow(widgets.NewText(present.SafeLine(cmp.Or(s.Task, s.Title)), widgets.Body, palette.Dim)),
	)
	if snapshot.Demo {
		q.heading.Add(demoTag())
	}
	q.heading.Add(q.pager)
	q.content = widgets.Pad(requestMargin, requestMargin, widgets.Column(12, q.heading, q.card.Container))
}
