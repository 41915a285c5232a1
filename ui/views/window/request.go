package window

import (
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present/triage"
	"skerry/ui/views/card"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

// requestAt gives the place of the session's request that is shown, or -1.
func (d *detail) requestAt() int {
	requests := d.snapshot.Requests
	at := d.snapshot.RequestIndex(d.wanted)
	if at >= 0 && requests[at].Session == d.session.ID {
		return at
	}
	if d.card != nil { // a request that comes later does not take the place of one that is being read
		at = d.snapshot.RequestIndex(d.card.ID())
		if at >= 0 && requests[at].Session == d.session.ID {
			return at
		}
	}
	if urgent := triage.RowOf(d.snapshot, &d.session).Request; urgent != nil {
		return d.snapshot.RequestIndex(urgent.ID)
	}
	return -1
}

// ShownRequest gives the id of the request on screen, as a card or in its agent's terminal, or "".
func (v *View) ShownRequest() string {
	detail := v.sessions.detail
	if v.snapshot == nil || v.tab != Sessions || detail.session.ID != v.sessions.selected {
		return ""
	}
	at := detail.requestAt()
	if at < 0 {
		return ""
	}
	return v.snapshot.Requests[at].ID
}

// ShowRequest turns to a request, if the window is showing another.
func (v *View) ShowRequest(id string) {
	shown := v.ShownRequest()
	if shown == "" || shown == id {
		return
	}
	if at := v.snapshot.RequestIndex(id); at >= 0 {
		v.sessions.detail.wanted = id
		v.Open(Place{Tab: Sessions, Session: v.snapshot.Requests[at].Session})
	}
}

// ShowCard brings the card of a request on screen: the selected session's, or else the most urgent one.
func (v *View) ShowCard() {
	if v.ShownRequest() == "" {
		rows := v.side.rows()
		at := slices.IndexFunc(rows, func(row triage.Row) bool { return row.Request != nil })
		if at < 0 {
			return
		}
		v.Open(Place{Tab: Sessions, Session: rows[at].Session.ID})
	}
	widgets.ClosePopup(v.canvas)
	v.sessions.uncover()
	v.sessions.swap(false)
	v.sessions.detail.ways[v.sessions.selected] = asTimeline
	v.draw()
	if v.canvas.Focused() == nil {
		v.focusList()
	}
}

// asksQuestion reports whether the card on screen is a question.
func (d *detail) asksQuestion() bool {
	at := d.requestAt()
	return d.card != nil && at >= 0 && d.snapshot.Requests[at].Kind == core.QuestionKind
}

// Press gives a shortcut to the card on screen, and reports whether there is one that no dialog covers.
func (v *View) Press(key core.ShortcutKey) bool {
	shown := v.sessions.detail.card
	if shown == nil || v.canvas.Overlays().Top() != nil {
		return false
	}
	if suggester := v.sessions.detail.composer.suggester; suggester.list.content.Visible() {
		suggester.close() // it lies over the card, so this press only shows that
		return true
	}
	shown.Press(key)
	return true
}

func (d *detail) drawCard() {
	requests := d.snapshot.Requests
	at := d.requestAt()
	if at < 0 || d.header.compact || d.reader.covered {
		d.closeCard()
		return
	}
	if d.card == nil || d.card.ID() != requests[at].ID {
		d.closeCard()
		d.openCard(requests[at])
	}
	d.card.Update(d.snapshot)
}

func (d *detail) openCard(request core.Request) {
	p := d.palette
	width := max(d.content.Size().Width, leastPaneWidth) // the stage fits the card once it knows the room
	host := card.Host{
		Env:      d.env,
		Palette:  p.OnPanel(),
		Width:    width - 2*sideInset(width) - 2*cardMargin,
		MaxRows:  d.maxCardRows(),
		Resized:  d.cardResized,
		Keyboard: ownKeyboard{d.canvas},
		Composer: d.composer,
		Draft:    replyDraft{d.drafts, request},
		TooLate:  d.tooLate,
	}
	if !theme.Touch {
		host.Menus = d.canvas
		host.Shortcuts = core.Shortcuts{Allow: string(fyne.KeyY), Deny: string(fyne.KeyN)}
	}
	d.planLowered = false
	if request.Kind == core.PlanKind {
		lower := widgets.NewIconTile(host.Palette, translations.T("card.lowerPlan"), widgets.Bubble, func() {
			d.planLowered = !d.planLowered
			d.arrange()
		})
		host.Corner = []fyne.CanvasObject{lower}
	}
	host.Home = d.snapshot.HomeOf(d.snapshot.Session(request.Session).Machine)
	d.card = card.New(host, request)
	d.asking.Show()
	widgets.HoldTaps(d.canvas)
	widgets.Fill(d.asking, widgets.Panel(p.Panel, 12, widgets.Pad(cardMargin, cardMargin, d.card.Container)))
}

func (d *detail) cardResized() {
	d.arrange()
	d.asking.Refresh()
}

func (d *detail) showsPlan() bool { return d.card.Request().Kind == core.PlanKind }

// maxCardRows gives a card's text a share of the window's height.
func (d *detail) maxCardRows() int {
	return int(d.canvas.Size().Height * cardTextShare / textview.ListingRowHeight)
}

func (d *detail) closeCard() {
	if d.card == nil {
		return
	}
	d.card.Close()
	if d.card.Holds(d.canvas.Focused()) {
		d.canvas.Unfocus()
		d.cardHadKeyboard()
	}
	d.card = nil
	d.asking.Hide()
	widgets.HoldTaps(d.canvas)
}

// ownKeyboard is the [card.Keyboard] of a window that has the keyboard anyway.
type ownKeyboard struct{ canvas fyne.Canvas }

func (k ownKeyboard) Take(field fyne.Focusable) { k.canvas.Focus(field) }

func (k ownKeyboard) Return() { k.canvas.Unfocus() }

func (k ownKeyboard) ReturnAtPause() { k.canvas.Unfocus() }
