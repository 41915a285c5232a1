//go:build cgo

package desktop

import (
	"slices"
	"time"

	"skerry/core"
	"skerry/ui/news"
)

const (
	// lookEvery is how often the window in front is checked while a request hides an agent's own dialog.
	lookEvery = 500 * time.Millisecond
	// stepsEvery is how often the UI is woken for news that is not urgent.
	stepsEvery  = 500 * time.Millisecond
	streamEvery = 60 * time.Millisecond
)

// follow renders snapshots until the channel closes. It waits for each render,
// so a busy window skips to the newest state instead of queueing old ones.
func (d *desktop) follow(snapshots <-chan core.Snapshot) (quitting bool) {
	latest, drawn := &core.Snapshot{}, &core.Snapshot{}
	var look, later <-chan time.Time
	draw := func() {
		inFront := map[string]bool{}
		for _, item := range news.Since(drawn, latest) {
			_, inFront[item.Session.ID] = d.windows.inFront(item.Session)
		}
		drawn, later = latest, nil
		doAndWait(d.env, func() { d.render(drawn, inFront) })
	}
	for {
		if look == nil && slices.ContainsFunc(latest.Requests, func(r core.Request) bool { return r.Wait == core.WaitHides }) {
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
			switch {
			case !news.Urgent(drawn, latest):
				if later == nil && d.windowShown.Load() && slices.ContainsFunc(latest.Sessions, func(s core.Session) bool { return s.Hosting.Structured && s.Busy() }) {
					later = time.After(streamEvery)
				} else if later == nil {
					later = time.After(stepsEvery)
				}
			case d.handBackInFront(latest):
				// A newer snapshot follows, so that card never appears.
			default:
				draw()
			}
		}
	}
}

// handBackInFront lets an agent show its own dialog when the user is already looking at its terminal.
func (d *desktop) handBackInFront(snapshot *core.Snapshot) (handedBack bool) {
	for _, request := range snapshot.Requests {
		if request.Wait != core.WaitHides {
			continue
		}
		if terminal, _ := d.windows.inFront(snapshot.Session(request.Session)); terminal && core.Do(d.env.Ctx, d.env.Client, core.Dismiss{Item: request.ID}) == nil {
			handedBack = true
		}
	}
	return handedBack
}
