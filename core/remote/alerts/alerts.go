package alerts

import (
	"context"
	"time"

	"skerry/core"
	"skerry/core/hub"
	"skerry/core/hub/live"
	"skerry/translations"
)

const (
	lookEvery = time.Second
	restEvery = 30 * time.Second
	// awayWait is how long a request is held for a user who is known to have left their desk.
	awayWait = 10 * time.Minute
)

// Alerts follows one workstation's inbox, while a device has subscribed.
type Alerts struct {
	Hub *hub.Hub
	// Word gives the texts for an item.
	Word func(*core.Snapshot, core.Item) core.Alert
	// Send passes an alert on to every device that has subscribed, without blocking.
	Send func(core.Alert)

	changes chan func(*plan)
	wanted  chan bool
}

// Serve registers the commands.
func (a *Alerts) Serve() {
	a.changes, a.wanted = make(chan func(*plan), 64), make(chan bool, 1)
	change := func(ctx context.Context, apply func(*plan)) error {
		select {
		case a.changes <- apply:
		case <-ctx.Done():
		}
		return ctx.Err()
	}
	hub.Handle(a.Hub, func(ctx context.Context, presence core.Presence) error {
		presence.Desk = core.Digest(presence.Desk)
		return change(ctx, func(p *plan) { p.report(presence, time.Now()) })
	})
	hub.Handle(a.Hub, func(ctx context.Context, seen core.Seen) error {
		return change(ctx, func(p *plan) { p.see(seen.Items) })
	})
}

// Want says whether any device has subscribed. It is for one caller at a time.
func (a *Alerts) Want(wanted bool) { core.SendLatest(a.wanted, wanted) }

// Run works until ctx ends.
func (a *Alerts) Run(ctx context.Context) {
	p, stop := newPlan(time.Now()), func() {} // its watch also ends with ctx
	var snapshots <-chan core.Snapshot
	var look <-chan time.Time
	var reach live.Reach
	for {
		change := func(*plan) {}
		select {
		case <-ctx.Done():
			return
		case <-look:
		case <-snapshots:
		case change = <-a.changes:
		case wanted := <-a.wanted:
			if wanted && snapshots == nil {
				snapshots, stop = a.watch(ctx)
				p.began = time.Now()
			} else if !wanted {
				stop()
				snapshots = nil
			}
		}
		now, s, reached := time.Now(), a.Hub.Latest(), live.Reach{}
		if look = nil; snapshots != nil {
			a.tell(p, s, now, change)
			look = time.After(map[bool]time.Duration{true: lookEvery, false: restEvery}[p.undecided()])
			if atDesk, _ := p.presence("", now); !atDesk && !s.Settings.QuietHours.Cover(now) {
				// With no word from any desktop, the user may well be at an agent's terminal.
				reached = live.Reach{ByPhone: true, Wait: map[bool]time.Duration{true: awayWait}[len(p.desks) > 0]}
			}
		} else {
			change(p)
		}
		if reached != reach {
			reach = reached
			_ = a.Hub.Amend(func(state *live.State, now time.Time) { state.SetReach(reached, now) })
		}
	}
}

func (a *Alerts) watch(ctx context.Context) (<-chan core.Snapshot, func()) {
	ctx, stop := context.WithCancel(ctx)
	snapshots, _ := a.Hub.WatchStates(ctx) // or the hub has stopped
	return snapshots, stop
}

// tell applies a change to the inbox as it is now, since that may name an item which the plan has yet to hear of.
func (a *Alerts) tell(p *plan, s *core.Snapshot, now time.Time, change func(*plan)) {
	due, withdrawn := p.step(s, now)
	change(p)
	for _, item := range due {
		a.Send(a.Word(s, item))
	}
	for _, id := range withdrawn {
		a.Send(core.Alert{Item: id, Title: translations.T("alert.answered"), Withdrawn: true})
	}
}
