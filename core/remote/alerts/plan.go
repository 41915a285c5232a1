// Package alerts decides when a phone is to buzz, and has it do so.
package alerts

import (
	"maps"
	"slices"
	"time"

	"skerry/core"
)

const (
	// graceTime lets a phone that is in hand say so, and a desktop notice the window in front.
	graceTime    = 2 * time.Second
	presenceTime = 5 * core.PresenceEvery / 2
	maxDesks     = 64
)

type desk struct {
	core.Presence
	at time.Time
}

// A itemState is what has been done about one item of the inbox.
type itemState struct {
	since, noticed time.Time
	// seen says that it has been on a phone in hand, and sent that there is an alert to take back.
	settled, seen, sent bool
}

// A plan has no clock, and no input or output.
type plan struct {
	began time.Time
	desks map[string]desk
	items map[string]*itemState
}

func newPlan(now time.Time) *plan {
	return &plan{began: now, desks: map[string]desk{}, items: map[string]*itemState{}}
}

func (p *plan) report(presence core.Presence, now time.Time) {
	if len(p.desks) >= maxDesks {
		maps.DeleteFunc(
			p.desks,
			func(_ string, d desk) bool { return now.Sub(d.at) > presenceTime || len(p.desks) >= maxDesks },
		)
	}
	p.desks[presence.Desk] = desk{presence, now}
}

func (p *plan) see(items []string) {
	for _, id := range items {
		if m := p.items[id]; m != nil {
			m.seen = true
		}
	}
}

// presence reports whether the user is at a desk, and whether they look at a session there.
func (p *plan) presence(session string, now time.Time) (atDesk, looking bool) {
	for _, d := range p.desks {
		if d.AtDesk && now.Sub(d.at) < presenceTime {
			atDesk = true
			looking = looking || slices.Contains(d.Looking, session)
		}
	}
	return atDesk, looking
}

// step gives the items to alert of, and the ids of those whose alerts are to be taken back.
func (p *plan) step(s *core.Snapshot, now time.Time) (due []core.Item, withdrawn []string) {
	marks := map[string]*itemState{}
	quiet := s.Settings.QuietHours.Cover(now)
	for _, item := range s.Inbox() {
		m := p.items[item.ID]
		if m == nil || !m.since.Equal(item.Since) {
			m = &itemState{since: item.Since, noticed: now, sent: m != nil && m.sent}
		}
		marks[item.ID] = m
		if m.settled || now.Sub(m.noticed) < graceTime {
			continue
		}
		atDesk, looking := p.presence(item.Session, now)
		switch muted := s.Session(item.Session).Muted && item.Kind != core.RequestItem; {
		case muted || !item.Blocks() && (atDesk || m.seen || quiet || item.Since.Before(p.began)):
			m.settled = true
		case looking || quiet || (atDesk || m.seen) && now.Sub(m.noticed) < phoneDelay(s, item):
		default:
			m.settled, m.sent, due = true, item.Blocks(), append(due, item)
		}
	}
	for id, m := range p.items {
		if marks[id] == nil && m.sent {
			withdrawn = append(withdrawn, id)
		}
	}
	p.items = marks
	return due, withdrawn
}

// phoneDelay is how long the island has a request to itself. One with a countdown leaves the phone half of that.
func phoneDelay(s *core.Snapshot, item core.Item) time.Duration {
	wait := time.Duration(s.Settings.AlertAfter) * time.Second
	if at := s.RequestIndex(item.ID); at >= 0 && !s.Requests[at].Deadline.IsZero() {
		return min(wait, s.Requests[at].Deadline.Sub(item.Since)/2)
	}
	return wait
}

// undecided reports whether time alone can still bring an alert.
func (p *plan) undecided() bool {
	for _, m := range p.items {
		if !m.settled {
			return true
		}
	}
	return false
}
