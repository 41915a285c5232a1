package hub

import (
	"context"
	"time"

	"skerry/core"
)

// Each watcher reads the whole of a snapshot. Pauses between snapshots keep that cost from growing with the number of
// sessions.
const (
	// Up to this many sessions, there is no pause.
	fewSessions = 100
	// Each further session adds this much to the time between snapshots.
	pausePerSession = 250 * time.Microsecond
	longestPause    = 500 * time.Millisecond
	// Mere progress, such as a working session's next step, is published at most this often, and at most twice as late.
	progressForPeople   = 250 * time.Millisecond
	progressForFeatures = 2 * time.Second
)

// Watch implements [core.Client].
func (h *Hub) Watch(ctx context.Context, as core.Audience) (<-chan core.Snapshot, error) {
	// A caller that may not answer requests does not count as a person who is watching them.
	if as == core.Program || !h.mayChange(ctx) {
		return h.watch(ctx, &h.programs, core.Program)
	}
	return h.watch(ctx, &h.people, as)
}

// WatchStates is [Hub.Watch] for a feature that works in the background. The feature is woken only now and then for
// sessions that stay in the same state.
func (h *Hub) WatchStates(ctx context.Context) (<-chan core.Snapshot, error) {
	return h.watch(ctx, &h.features, core.Program)
}

func (h *Hub) watch(ctx context.Context, group *watchers, as core.Audience) (<-chan core.Snapshot, error) {
	watcher := make(chan core.Snapshot, 1)
	_, err := h.step(func(now time.Time) {
		group.audiences[watcher] = as
		h.updateWatched(now)
		watcher <- *h.Latest()
	})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() {
		_, _ = h.step(func(now time.Time) {
			delete(group.audiences, watcher)
			close(watcher)
			h.updateWatched(now)
		})
	})
	return watcher, nil
}

// HasDesktop reports whether any client shows windows.
func (h *Hub) HasDesktop() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.people.has(core.Desktop)
}

// updateWatched tells the state whether any person can see requests.
func (h *Hub) updateWatched(now time.Time) { h.state.SetWatched(h.people.has(core.Person), now) }

// publish updates the view after a step, and sends snapshots to the watchers that are due one.
func (h *Hub) publish(now time.Time) {
	kind := h.news
	h.news = nothing
	rows := h.state.TakeRows()
	if kind != nothing || rows.All || len(rows.Sessions) > 0 {
		viewNews := h.view.update(h.frame, rows, h.state)
		kind = max(kind, viewNews)
	}
	extraSessions := max(h.state.Count()-fewSessions, 0)
	pause := min(time.Duration(extraSessions)*pausePerSession, longestPause)
	for _, group := range h.groups() {
		group.schedule(kind, pause, now)
		if !group.due.IsZero() && !now.Before(group.due) {
			group.send(h.Latest(), now)
		}
	}
}

func (h *Hub) groups() [3]*watchers { return [3]*watchers{&h.people, &h.programs, &h.features} }

// watchers is a group of watchers that get their snapshots together.
type watchers struct {
	audiences     map[chan core.Snapshot]core.Audience // each watcher's channel, and who reads it
	progressEvery time.Duration
	sentAt        time.Time
	due           time.Time // when the next snapshot is to be sent; zero if they have the latest
	deadline      time.Time // when it is sent even if no event comes
}

func newWatchers(progressEvery time.Duration) watchers {
	return watchers{audiences: map[chan core.Snapshot]core.Audience{}, progressEvery: progressEvery}
}

func (w *watchers) has(wanted core.Audience) bool {
	for _, audience := range w.audiences {
		if audience == wanted {
			return true
		}
	}
	return false
}

// schedule works out when the watchers are to hear of news. Urgent news never waits for the pause.
func (w *watchers) schedule(kind news, pause time.Duration, now time.Time) {
	var due time.Time
	var slack time.Duration
	switch {
	case kind == nothing || len(w.audiences) == 0:
		return
	case kind == urgent || w.sentAt.IsZero():
		due = now
	case kind == progress:
		due = w.sentAt.Add(max(pause, w.progressEvery))
		slack = w.progressEvery
	default:
		due = w.sentAt.Add(pause)
	}
	w.due = core.Earliest(w.due, due)
	w.deadline = core.Earliest(w.deadline, due.Add(slack))
}

func (w *watchers) send(snapshot *core.Snapshot, now time.Time) {
	w.sentAt = now
	w.due = time.Time{}
	w.deadline = time.Time{}
	for watcher := range w.audiences {
		core.SendLatest(watcher, *snapshot)
	}
}

func (w *watchers) close() {
	for watcher := range w.audiences {
		close(watcher)
	}
	clear(w.audiences)
}
