package alerts

import (
	"context"
	"time"

	"skerry/core"
	"skerry/translations"
)

const (
	undecidedEvery = time.Second
	settledEvery   = 30 * time.Second
	// awayWait is how long a request is held for a user who is known to have left their desk.
	awayWait = 10 * time.Minute
)

// Hub is what alerts need of the hub.
type Hub interface {
	Latest() *core.Snapshot
	WatchStates(ctx context.Context) (<-chan core.Snapshot, error)
	SetReach(reach core.Reach)
}

// Devices are the paired devices that alerts go to.
type Devices interface {
	// Alert passes an alert on to every device that has subscribed, without blocking.
	Alert(alert core.Alert)
	// WantsAlerts returns a channel that says whether any device has subscribed, each time that may have changed.
	WantsAlerts() <-chan bool
}

// Deps is what alerts work with.
type Deps struct {
	Hub     Hub
	Devices Devices
	// Describe returns the texts of the alert for an item.
	Describe func(*core.Snapshot, core.Item) core.Alert
}

// Alerts follows one workstation's inbox, while a device has subscribed.
type Alerts struct {
	Deps

	changes chan func(*plan)
}

// New returns the alerts of one workstation.
func New(deps Deps) *Alerts {
	return &Alerts{Deps: deps, changes: make(chan func(*plan), 64)}
}

// Handlers returns the actions and queries that this feature serves.
func (a *Alerts) Handlers() []core.Handler {
	return []core.Handler{
		core.OnAction(a.notePresence),
		core.OnAction(a.noteSeen),
	}
}

func (a *Alerts) notePresence(ctx context.Context, presence core.Presence) error {
	presence.Desk = core.Digest(presence.Desk)
	return a.changePlan(ctx, func(p *plan) { p.report(presence, time.Now()) })
}

func (a *Alerts) noteSeen(ctx context.Context, seen core.Seen) error {
	return a.changePlan(ctx, func(p *plan) { p.see(seen.Items) })
}

// changePlan hands a change to [Alerts.Run], which owns the plan.
func (a *Alerts) changePlan(ctx context.Context, change func(*plan)) error {
	select {
	case a.changes <- change:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Run works until ctx ends.
func (a *Alerts) Run(ctx context.Context) {
	p := newPlan(time.Now())
	stop := func() {} // its watch also ends with ctx
	var snapshots <-chan core.Snapshot
	var look <-chan time.Time
	var reach core.Reach
	for {
		change := func(*plan) {}
		select {
		case <-ctx.Done():
			return
		case <-look:
		case <-snapshots:
		case change = <-a.changes:
		case wanted := <-a.Devices.WantsAlerts():
			if wanted && snapshots == nil {
				snapshots, stop = a.watch(ctx)
				p.began = time.Now()
			} else if !wanted {
				stop()
				snapshots = nil
			}
		}
		now := time.Now()
		s := a.Hub.Latest()
		reached := core.Reach{}
		look = nil
		if snapshots != nil {
			a.sendDue(p, s, now, change)
			look = time.After(map[bool]time.Duration{true: undecidedEvery, false: settledEvery}[p.undecided()])
			if atDesk, _ := p.presence("", now); !atDesk && !s.Settings.QuietHours.Cover(now) {
				// With no word from any desktop, the user may well be at an agent's terminal.
				reached = core.Reach{ByPhone: true, Wait: map[bool]time.Duration{true: awayWait}[len(p.desks) > 0]}
			}
		} else {
			change(p)
		}
		if reached != reach {
			reach = reached
			a.Hub.SetReach(reached)
		}
	}
}

func (a *Alerts) watch(ctx context.Context) (<-chan core.Snapshot, func()) {
	ctx, stop := context.WithCancel(ctx)
	snapshots, _ := a.Hub.WatchStates(ctx) // or the hub has stopped
	return snapshots, stop
}

// sendDue applies a change to the inbox as it is now, since that may name an item which the plan has yet to hear of.
func (a *Alerts) sendDue(p *plan, s *core.Snapshot, now time.Time, change func(*plan)) {
	due, withdrawn := p.step(s, now)
	change(p)
	for _, item := range due {
		a.Devices.Alert(a.Describe(s, item))
	}
	for _, id := range withdrawn {
		a.Devices.Alert(core.Alert{Item: id, Title: translations.T("alert.answered"), Withdrawn: true})
	}
}
