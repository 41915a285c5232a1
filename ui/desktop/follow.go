//go:build cgo

package desktop

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/platform/focus"
	"skerry/platform/x11"
	"skerry/ui/kit"
	"skerry/ui/news"
)

const (
	// lookEvery is how often the window in front is checked while a request hides an agent's own dialog.
	lookEvery = 500 * time.Millisecond
	// stepsEvery is how often the UI is woken for news that is not urgent.
	stepsEvery = 500 * time.Millisecond
)

// follow renders snapshots until the channel closes. It waits for each render,
// so a busy window skips to the newest state instead of queueing old ones.
func follow(env kit.Env, display *x11.Display, snapshots <-chan core.Snapshot, render func(*core.Snapshot)) {
	latest, drawn := &core.Snapshot{}, &core.Snapshot{}
	var look, later <-chan time.Time
	draw := func() {
		drawn, later = latest, nil
		fyne.DoAndWait(func() { render(drawn) })
	}
	for {
		if look == nil && slices.ContainsFunc(latest.Requests, func(r core.Request) bool { return r.Wait == core.WaitHides }) {
			look = time.After(lookEvery)
		}
		select {
		case <-look:
			look = nil
			handBackInFront(env, display, latest)
		case <-later:
			draw()
		case snapshot, open := <-snapshots:
			if !open {
				return
			}
			latest = &snapshot
			switch {
			case !news.Urgent(drawn, latest):
				if later == nil {
					later = time.After(stepsEvery)
				}
			case handBackInFront(env, display, latest):
				// A newer snapshot follows, so that card never appears.
			default:
				draw()
			}
		}
	}
}

// handBackInFront lets an agent show its own dialog when the user is already looking at its terminal.
func handBackInFront(env kit.Env, display *x11.Display, snapshot *core.Snapshot) (handedBack bool) {
	for _, request := range snapshot.Requests {
		runner := snapshot.Session(request.Session).Runner
		if display == nil || request.Wait != core.WaitHides || runner.Shared || runner.PID == 0 {
			continue
		}
		terminal := focus.Terminal{PID: runner.PID, TmuxSocket: runner.TmuxSocket, TmuxPane: runner.TmuxPane}
		if terminal.ShownBy(focus.ActivePID(display)) && core.Do(env.Ctx, env.Client, core.Dismiss{Item: request.ID}) == nil {
			handedBack = true
		}
	}
	return handedBack
}
