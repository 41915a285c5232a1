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
)

// lookEvery is how often the window in front is checked while a request hides an agent's own dialog.
const lookEvery = 500 * time.Millisecond

// follow renders snapshots until the channel closes. It waits for each render,
// so a busy window skips to the newest state instead of queueing old ones.
func follow(env kit.Env, display *x11.Display, snapshots <-chan core.Snapshot, render func(*core.Snapshot)) {
	var latest core.Snapshot
	var look <-chan time.Time
	for {
		if look == nil && slices.ContainsFunc(latest.Requests, func(r core.Request) bool { return r.Wait == core.WaitHides }) {
			look = time.After(lookEvery)
		}
		select {
		case <-look:
			look = nil
			handBackInFront(env, display, &latest)
		case snapshot, open := <-snapshots:
			if !open {
				return
			}
			fresh := snapshot
			fresh.Requests = slices.DeleteFunc(slices.Clone(snapshot.Requests), func(r core.Request) bool { return latest.RequestIndex(r.ID) >= 0 })
			latest = snapshot
			// A newer snapshot follows a hand-back, so that card never appears.
			if !handBackInFront(env, display, &fresh) {
				fyne.DoAndWait(func() { render(&snapshot) })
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
		if terminal.ShownBy(focus.ActivePID(display)) && core.Do(env.Ctx, env.Client, core.Dismiss{Request: request.ID}) == nil {
			handedBack = true
		}
	}
	return handedBack
}
