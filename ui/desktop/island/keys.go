package island

import (
	"slices"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/triage"
)

// Press does what a global shortcut asks. Only a card that is already on screen is ever answered.
func (i *Island) Press(key core.ShortcutKey) {
	open := i.form == Request || i.form == Preview || i.form == Notice
	switch {
	case key == core.ToggleKey && open:
		i.putAway()
	case i.form == Request:
		i.queue.card.Press(key)
		return
	case key == core.ToggleKey || len(i.snapshot.Requests) > 0:
		i.summoned = true
		i.requestsHidden = false
		i.pinned = len(i.snapshot.Requests) == 0
	}
	i.draw()
}

// putAway closes whatever is open. Requests wait behind the glance until a new one comes or the user asks for them.
func (i *Island) putAway() {
	i.summoned = false
	i.pinned = false
	i.hovering = false
	i.requestsHidden = len(i.snapshot.Requests) > 0
	for _, notice := range i.snapshot.Notices {
		i.expired[notice] = true
	}
}

// updateHiding decides whether requests stay behind the glance. A new request opens the island, unless the user is
// looking at its session. Once all requests are answered, an island that a shortcut called up may leave again.
func (i *Island) updateHiding(items []present.News) {
	hasRequest := func(seen bool) bool {
		return slices.ContainsFunc(items, func(item present.News) bool {
			return item.Request != nil && item.Seen == seen
		})
	}
	if len(i.snapshot.Requests) == 0 || hasRequest(false) {
		if i.requestsHidden {
			i.queue.current = "" // no card is on screen, so the island opens at the most urgent
		}
		i.requestsHidden = false
	} else if hasRequest(true) && i.form != Request {
		i.requestsHidden = true
	}
	if len(i.snapshot.Requests) == 0 && !i.pinned {
		i.summoned = false
	}
}

// SetWindowInFront keeps the island a pill for as long as the user works in the full window.
func (i *Island) SetWindowInFront(inFront bool) {
	i.windowInFront = inFront
	if i.snapshot != nil {
		i.summoned = i.summoned && !inFront
		i.draw()
	}
}

// ShowsRequest reports whether a request's card is on the island.
func (i *Island) ShowsRequest() bool { return i.form == Request }

// Current gives the id of the request whose card is, or would be, on the island.
func (i *Island) Current() string { return i.queue.current }

// TurnTo makes a request the current one. A card that the user is typing in stays, unless the user chose to turn.
func (i *Island) TurnTo(request string, chosen bool) {
	typing := i.queue.card != nil && i.queue.card.Typing()
	if request == i.queue.current || typing && !chosen {
		return
	}
	i.queue.current = request
	if i.ShowsRequest() {
		i.draw()
	}
}

func (i *Island) turnPage(pages int) {
	order := triage.Queue(i.snapshot)
	if len(order) == 0 {
		return
	}
	current := max(slices.Index(order, i.queue.current), 0)
	request := order[(current+pages+len(order))%len(order)]
	i.TurnTo(request, true)
	if i.OnTurned != nil {
		i.OnTurned(request)
	}
}
