// Package alerts decides when a phone should get an alert, and sends the alert by Web Push or ntfy.
package alerts

import (
	"maps"
	"slices"
	"time"

	"skerry/core"
)

const (
	// graceTime delays every alert, so that a phone in hand can report what it shows, and a desktop can
	// notice which window is in front.
	graceTime = 2 * time.Second
	// presenceTime is how long a desktop's report counts.
	presenceTime = 5 * core.PresenceEvery / 2
	maxDesks     = 64
)

// A desk is one desktop's latest report, with the time at which it came.
type desk struct {
	core.Presence
	at time.Time
}

// An itemState is what has been done about one item of the inbox.
type itemState struct {
	since   time.Time // the item's own Since
	noticed time.Time // when the plan first saw the item
	settled bool      // the alert has been sent, or never will be
	seen    bool      // the item has been shown on a phone in hand
	sent    bool      // there is an alert to withdraw when the item goes
}

// A plan decides which items of the inbox get an alert, and when. It has no clock, and no input or output.
type plan struct {
	began time.Time
	desks map[string]desk
	items map[string]*itemState
}

func newPlan(now time.Time) *plan {
	return &plan{began: now, desks: map[string]desk{}, items: map[string]*itemState{}}
}

// report stores a desktop's report. When there are too many desks, it drops stale ones, and others until there is room.
func (p *plan) report(presence core.Presence, now time.Time) {
	if len(p.desks) >= maxDesks {
		maps.DeleteFunc(p.desks, func(_ string, d desk) bool {
			return now.Sub(d.at) > presenceTime || len(p.desks) >= maxDesks
		})
	}
	p.desks[presence.Desk] = desk{presence, now}
}

// see notes that a phone in hand has shown these items.
func (p *plan) see(items []string) {
	for _, id := range items {
		if state := p.items[id]; state != nil {
			state.seen = true
		}
	}
}

// presence reports whether the user is at a desk, and whether they are looking at the session there.
func (p *plan) presence(session string, now time.Time) (atDesk, looking bool) {
	for _, d := range p.desks {
		if d.AtDesk && now.Sub(d.at) < presenceTime {
			atDesk = true
			looking = looking || slices.Contains(d.Looking, session)
		}
	}
	return atDesk, looking
}

// step returns the items whose alerts are due, and the ids of the items whose alerts are to be withdrawn.
func (p *plan) step(s *core.Snapshot, now time.Time) (due []core.InboxItem, withdrawn []string) {
	items := map[string]*itemState{}
	quiet := s.Settings.QuietHours.Cover(now)
	for _, item := range s.Inbox() {
		state := p.stateOf(item, now)
		items[item.ID] = state
		waited := now.Sub(state.noticed)
		if state.settled || waited < graceTime {
			continue
		}
		atDesk, looking := p.presence(item.Session, now)
		nearby := atDesk || state.seen
		muted := s.Session(item.Session).Muted && item.Kind != core.RequestItem
		needless := !item.Blocks() && (nearby || quiet || item.Since.Before(p.began))
		switch {
		case muted || needless:
			state.settled = true
		case looking || quiet || nearby && waited < phoneDelay(s, item):
			// A later step decides.
		default:
			state.settled = true
			state.sent = item.Blocks()
			due = append(due, item)
		}
	}
	for id, state := range p.items {
		if items[id] == nil && state.sent {
			withdrawn = append(withdrawn, id)
		}
	}
	p.items = items
	return due, withdrawn
}

// stateOf returns an item's state. An item whose Since has changed starts afresh, but its alert can still be withdrawn.
func (p *plan) stateOf(item core.InboxItem, now time.Time) *itemState {
	old := p.items[item.ID]
	if old != nil && old.since.Equal(item.Since) {
		return old
	}
	return &itemState{since: item.Since, noticed: now, sent: old != nil && old.sent}
}

// phoneDelay returns how long a request is left to the island before a phone is alerted. A request
// with a countdown leaves the phone at least half of the countdown.
func phoneDelay(s *core.Snapshot, item core.InboxItem) time.Duration {
	wait := time.Duration(s.Settings.AlertAfter) * time.Second
	if at := s.RequestIndex(item.ID); at >= 0 && !s.Requests[at].Deadline.IsZero() {
		return min(wait, s.Requests[at].Deadline.Sub(item.Since)/2)
	}
	return wait
}

// undecided reports whether time alone can still bring an alert.
func (p *plan) undecided() bool {
	for _, state := range p.items {
		if !state.settled {
			return true
		}
	}
	return false
}
