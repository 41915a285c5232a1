package alerts

import (
	"context"
	"time"

	"skerry/core"
	"skerry/translations"
)

const (
	// The inbox is checked every undecidedEvery while time alone may bring an alert, and otherwise every settledEvery.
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
	Describe func(*core.Snapshot, core.InboxItem) core.Alert
}

// Alerts follows one workstation's inbox while any device has subscribed.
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

// Run sends and withdraws alerts until ctx ends.
func (a *Alerts) Run(ctx context.Context) {
	p := newPlan(time.Now())
	stop := func() {} // needs no call on return, because the watch ends with ctx
	var snapshots <-chan core.Snapshot
	var recheck <-chan time.Time
	var reach core.Reach
	for {
		change := func(*plan) {}
		select {
		case <-ctx.Done():
			return
		case <-recheck:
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
		newReach := core.Reach{}
		recheck = nil
		if snapshots != nil {
			a.sendDue(p, s, now, change)
			recheck = time.After(recheckAfter(p))
			newReach = reachOf(p, s, now)
		} else {
			change(p)
		}
		if newReach != reach {
			reach = newReach
			a.Hub.SetReach(reach)
		}
	}
}

func recheckAfter(p *plan) time.Duration {
	if p.undecided() {
		return undecidedEvery
	}
	return settledEvery
}

// reachOf returns whether the user is to be reached by phone, and how long a request waits for them then.
func reachOf(p *plan, s *core.Snapshot, now time.Time) core.Reach {
	atDesk, _ := p.presence("", now)
	if atDesk || s.Settings.QuietHours.Cover(now) {
		return core.Reach{}
	}
	if len(p.desks) == 0 { // with no report from any desktop, the user may well be at an agent's terminal
		return core.Reach{ByPhone: true}
	}
	return core.Reach{ByPhone: true, Wait: awayWait}
}

func (a *Alerts) watch(ctx context.Context) (<-chan core.Snapshot, func()) {
	ctx, stop := context.WithCancel(ctx)
	snapshots, _ := a.Hub.WatchStates(ctx) // fails only if the hub has stopped
	return snapshots, stop
}

// sendDue brings the plan up to date with the inbox, and sends and withdraws alerts. It applies change after
// that step, because the change may name an item that the plan had not yet heard of.
func (a *Alerts) sendDue(p *plan, s *core.Snapshot, now time.Time, change func(*plan)) {
	due, withdrawn := p.step(s, now)
	change(p)
	if len(due)+len(withdrawn) == 0 {
		return
	}
	waiting := s.Blocking()
	send := func(alert core.Alert) {
		alert.Waiting = waiting
		a.Devices.Alert(alert)
	}
	for _, item := range due {
		send(a.Describe(s, item))
	}
	for _, id := range withdrawn {
		send(core.Alert{Item: id, Title: translations.T("alert.answered"), Withdrawn: true})
	}
}
