//go:build cgo

package desktop

import (
	"slices"
	"time"

	"skerry/core"
	"skerry/ui/present"
)

const (
	// lookEvery is how often the window in front is checked while a request hides an agent's own dialog.
	lookEvery = 500 * time.Millisecond
	// stepsEvery is how often the UI is woken for news that is not urgent.
	stepsEvery  = 500 * time.Millisecond
	streamEvery = 60 * time.Millisecond
	// stepsEarly lets steps that are nearly due be drawn as they come, which spares a timer.
	stepsEarly = 100 * time.Millisecond
	// statesEvery spaces out a burst of sessions changing state, so that the loop has time left for the user.
	statesEvery = 100 * time.Millisecond
)

// follow renders snapshots until the channel closes. It waits for each render,
// so a busy window skips to the newest state instead of queueing old ones.
func (d *desktop) follow(snapshots <-chan core.Snapshot) (quitting bool) {
	latest := &core.Snapshot{}
	drawn := &core.Snapshot{}
	var look, later <-chan time.Time
	var drawnAt, due time.Time
	draw := func() {
		inFront := map[string]bool{}
		for _, item := range present.NewsSince(drawn, latest) {
			_, inFront[item.Session.ID] = d.windows.inFront(item.Session)
		}
		drawn = latest
		later = nil
		doAndWait(d.env, func() { d.render(drawn, inFront) })
		drawnAt = time.Now()
	}
	for {
		if look == nil &&
			slices.ContainsFunc(latest.Requests, func(r core.Request) bool { return r.Wait == core.WaitHides }) {
			look = time.After(lookEvery)
		}
		select {
		case <-look:
			look = nil
			d.handBackInFront(latest)
		case <-later:
			draw()
		case snapshot, open := <-snapshots:
			if !open || snapshot.Quitting {
				return open
			}
			latest = &snapshot
			wait := d.delay(drawn, latest, time.Since(drawnAt))
			next := time.Now().Add(wait)
			switch {
			case wait > 0:
				if later == nil || next.Before(due) {
					due = next
					later = time.After(wait)
				}
			case d.handBackInFront(latest):
				// A newer snapshot follows, so that card never appears.
			default:
				draw()
			}
		}
	}
}

// delay says how long a snapshot can wait, given the one that was last drawn and how long ago that was.
func (d *desktop) delay(drawn, latest *core.Snapshot, since time.Duration) time.Duration {
	streams := func(s core.Session) bool { return s.Hosting.Structured && s.Busy() }
	switch {
	case present.Pressing(drawn, latest):
		return 0
	case present.Urgent(drawn, latest):
		return statesEvery - since
	case d.windowShown.Load() && slices.ContainsFunc(latest.Sessions, streams):
		return streamEvery
	case since > stepsEvery-stepsEarly:
		return 0
	}
	return stepsEvery
}

// handBackInFront lets an agent show its own dialog when the user is already looking at its terminal.
func (d *desktop) handBackInFront(snapshot *core.Snapshot) (handedBack bool) {
	for _, request := range snapshot.Requests {
		if request.Wait != core.WaitHides {
			continue
		}
		if terminal, _ := d.windows.inFront(
			snapshot.Session(request.Session),
		); terminal &&
			core.Do(d.env.Ctx, d.env.Client, core.Dismiss{Item: request.ID}) == nil {
			handedBack = true
		}
	}
	return handedBack
}
