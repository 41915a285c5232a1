package devices

import (
	"context"
	"slices"

	"skerry/core"
	"skerry/platform/awake"
	"skerry/translations"
)

// keepAwake starts or stops keeping the machine awake while sessions are busy. The caller holds the lock.
func (d *Devices) keepAwake(on bool) {
	switch {
	case on && d.stopKeepingAwake == nil:
		var ctx context.Context
		ctx, d.stopKeepingAwake = context.WithCancel(d.Lifetime)
		d.working.Go(func() { d.holdWhileBusy(ctx) })
	case !on && d.stopKeepingAwake != nil:
		d.stopKeepingAwake()
		d.stopKeepingAwake = nil
	}
}

// holdWhileBusy keeps the machine from sleeping whenever a session is busy, until ctx ends.
func (d *Devices) holdWhileBusy(ctx context.Context) {
	snapshots, err := d.Hub.WatchStates(ctx)
	if err != nil {
		return
	}
	wasBusy := false
	release := func() {}
	defer func() { release() }()
	for snapshot := range snapshots {
		busy := slices.ContainsFunc(snapshot.Sessions, func(s core.Session) bool { return s.Busy() })
		if busy == wasBusy {
			continue
		}
		wasBusy = busy
		release()
		release = func() {}
		if !busy {
			continue
		}
		problem := core.Problem{Topic: "awake", Past: true}
		if held, err := awake.Hold(translations.T("devices.awakeWhy")); err != nil {
			problem.Message = core.NewMessage("devices.notAwake", "Cause", err)
		} else {
			release = held
		}
		d.Hub.SetProblem(problem)
	}
}
