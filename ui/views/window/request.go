package window

import (
	"slices"

	"skerry/core"
)

// requestAt gives the place of the session's request that is shown, or -1.
func (d *detail) requestAt() int {
	requests := d.snapshot.Requests
	at := d.snapshot.RequestIndex(d.wanted)
	if at >= 0 && requests[at].Session == d.session.ID {
		return at
	}
	return slices.IndexFunc(requests, func(r core.Request) bool { return r.Session == d.session.ID })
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

// Press gives a shortcut to the card on screen, and reports whether there is one that no dialog covers.
func (v *View) Press(key core.ShortcutKey) bool {
	card := v.sessions.detail.card
	if card == nil || v.canvas.Overlays().Top() != nil {
		return false
	}
	card.Press(key)
	return true
}
