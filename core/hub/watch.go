package hub

import (
	"context"
	"maps"
	"slices"
	"time"

	"skerry/core"
)

// Watch implements [core.Client].
func (h *Hub) Watch(ctx context.Context, as core.Audience) (<-chan core.Snapshot, error) {
	if !h.mayChange(ctx) {
		as = core.Program // it could not answer
	}
	watcher := make(chan core.Snapshot, 1)
	err := h.do(func(now time.Time) {
		h.watchers[watcher] = as
		h.pace.next = now
		h.countPeople(now)
	})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() {
		_ = h.do(func(now time.Time) {
			delete(h.watchers, watcher)
			close(watcher)
			h.countPeople(now)
		})
	})
	return watcher, nil
}

// HasDesktop reports whether any client shows windows.
func (h *Hub) HasDesktop() (has bool) {
	_ = h.do(func(time.Time) { has = h.hasDesktop() })
	return has
}

func (h *Hub) hasDesktop() bool {
	return slices.Contains(slices.Collect(maps.Values(h.watchers)), core.Desktop)
}

func (h *Hub) countPeople(now time.Time) {
	watched := false
	for _, audience := range h.watchers {
		watched = watched || audience == core.Person
	}
	h.state.SetWatched(watched, now)
}

// A pace keeps watchers, who each read the whole of a snapshot, from costing more as sessions grow.
type pace struct {
	next time.Time // when they may have another
	owed bool      // they have yet to get the latest
}

const (
	// Up to this many sessions, watchers get every change at once.
	fewSessions = 100
	// Each further session adds this much to the time between snapshots.
	pausePerSession = 250 * time.Microsecond
	longestPause    = 500 * time.Millisecond
)

// publish makes the state known. A request that opens or closes, or a press of a key, never waits for the pace.
func (h *Hub) publish() {
	before := h.latest.Load()
	latest := newView(h.frame, h.state)
	h.latest.Store(latest)

	now := time.Now()
	sameID := func(a, b core.Request) bool { return a.ID == b.ID }
	urgent := before == nil || latest.frame.Presses != before.frame.Presses ||
		!slices.EqualFunc(latest.frame.Requests, before.frame.Requests, sameID)
	h.pace.owed = !urgent && now.Before(h.pace.next)
	if h.pace.owed {
		return
	}
	pause := time.Duration(max(len(latest.rows)-fewSessions, 0)) * pausePerSession
	h.pace.next = now.Add(min(pause, longestPause))
	for watcher := range h.watchers {
		core.Offer(watcher, *latest.snapshot())
	}
}
