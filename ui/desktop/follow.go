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
	stepsEvery = 500 * time.Millisecond
	// streamEvery is how often the UI is woken while the window is open and a reply may be streaming in.
	streamEvery = 60 * time.Millisecond
	// stepsEarly lets steps that are nearly due be drawn as they come, which spares a timer.
	stepsEarly = 100 * time.Millisecond
	// statesEvery spaces out a burst of sessions changing state, so that the loop has time left for the user.
	statesEvery = 100 * time.Millisecond
)

// follow renders snapshots until the channel closes or the core says that it is quitting. It waits for each render,
// so a busy window skips to the newest state instead of queueing old ones.
func (d *desktop) follow(snapshots <-chan core.Snapshot) (quitting bool) {
	latest := &core.Snapshot{}
	drawn := &core.Snapshot{}
	var lookTimer, drawTimer <-chan time.Time // nil while they are not set
	var drawnAt, drawDue time.Time
	draw := func() {
		inFront := d.sessionsInFront(present.NewsSince(drawn, latest))
		drawn = latest
		drawTimer = nil
		doAndWait(d.env, func() { d.render(drawn, inFront) })
		drawnAt = time.Now()
	}
	for {
		if lookTimer == nil && slices.ContainsFunc(latest.Requests, hidesDialog) {
			lookTimer = time.After(lookEvery)
		}
		select {
		case <-lookTimer:
			lookTimer = nil
			d.handBackInFront(latest)
		case <-drawTimer:
			draw()
		case snapshot, open := <-snapshots:
			if !open {
				return false
			}
			if snapshot.Quitting {
				return true
			}
			latest = &snapshot
			wait := d.delay(drawn, latest, time.Since(drawnAt))
			due := time.Now().Add(wait)
			switch {
			case wait > 0:
				if drawTimer == nil || due.Before(drawDue) {
					drawDue = due
					drawTimer = time.After(wait)
				}
			case d.handBackInFront(latest):
				// A newer snapshot follows. Not drawing this one keeps the request's card from appearing.
			default:
				draw()
			}
		}
	}
}

// sessionsInFront says, for each session with news, whether the user is looking at it.
func (d *desktop) sessionsInFront(items []present.News) map[string]bool {
	inFront := map[string]bool{}
	for _, item := range items {
		_, looking := d.windows.inFront(item.Session)
		inFront[item.Session.ID] = looking
	}
	return inFront
}

// hidesDialog reports whether the agent's own dialog stays hidden for as long as a request is open.
func hidesDialog(request core.Request) bool { return request.Wait == core.WaitDialogHidden }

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
		if !hidesDialog(request) {
			continue
		}
		atTerminal, _ := d.windows.inFront(snapshot.Session(request.Session))
		if !atTerminal {
			continue
		}
		if err := core.Do(d.env.Ctx, d.env.Client, core.Dismiss{Item: request.ID}); err == nil {
			handedBack = true
		}
	}
	return handedBack
}
