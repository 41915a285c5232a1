package hub

import (
	"slices"
	"sync"

	"skerry/core"
	"skerry/core/hub/live"
)

// A view is the state after the latest step. It has a lock of its own, so reading it never waits for a step.
type view struct {
	mu     sync.Mutex
	frame  core.Snapshot // without its sessions
	rows   []*core.Session
	places map[string]int // in rows, by id
	// A whole snapshot copies every session, so it is made only when someone asks.
	snapshot *core.Snapshot
	settings *core.Settings // likewise
}

// news says how soon watchers must hear of a step.
type news int

const (
	nothing  news = iota
	progress      // sessions have gone on in the states that they were in
	notable
	urgent // a request has opened or closed, or a key was pressed
)

// update takes in a step, and says what kind of news that is at the least.
func (v *view) update(frame core.Snapshot, changed live.Rows, state *live.State) news {
	frame.Requests = state.Requests()
	frame.Limits = state.Limits()
	v.mu.Lock()
	defer v.mu.Unlock()
	kind := v.updateRows(changed)
	sameID := func(a, b core.Request) bool { return a.ID == b.ID }
	if frame.Presses != v.frame.Presses || !slices.EqualFunc(frame.Requests, v.frame.Requests, sameID) {
		kind = urgent
	}
	v.frame = frame
	v.snapshot = nil
	v.settings = nil
	return kind
}

func (v *view) updateRows(changed live.Rows) news {
	kind := progress
	if changed.All {
		kind = notable
		v.rows = nil
		v.places = make(map[string]int, len(changed.Sessions))
	}
	for _, row := range changed.Sessions {
		place, known := v.places[row.ID]
		if !known {
			v.places[row.ID] = len(v.rows)
			v.rows = append(v.rows, row)
			kind = notable
			continue
		}
		if !standsAsBefore(v.rows[place], row) {
			kind = notable
		}
		v.rows[place] = row
	}
	return kind
}

// standsAsBefore reports whether a session needs no more and no less of anyone than it did.
func standsAsBefore(before, now *core.Session) bool {
	return before.State == now.State &&
		before.ChangedAt.Equal(now.ChangedAt) &&
		before.EndingAt.Equal(now.EndingAt) &&
		before.Note().ID == now.Note().ID &&
		before.Streaming == now.Streaming &&
		before.Runner == now.Runner &&
		before.Transcript == now.Transcript
}

// Latest gives the newest snapshot without waiting for the hub.
func (h *Hub) Latest() *core.Snapshot {
	v := &h.view
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.snapshot == nil {
		v.snapshot = new(v.frame)
		v.snapshot.Sessions = live.Copies(v.rows)
	}
	return v.snapshot
}

// Session gives one session of the newest snapshot, or nil. It is cheaper than [Hub.Latest], for a hook's path.
func (h *Hub) Session(id string) *core.Session {
	v := &h.view
	v.mu.Lock()
	defer v.mu.Unlock()
	place, known := v.places[id]
	if !known {
		return nil
	}
	return v.rows[place]
}

// Rows gives the sessions of the newest snapshot without copying them. Nobody may write into them.
func (h *Hub) Rows() []*core.Session {
	v := &h.view
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.rows)
}

// Settings gives those of the newest snapshot. It is cheaper than [Hub.Latest], for a hook's path.
func (h *Hub) Settings() *core.Settings {
	v := &h.view
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.settings == nil {
		v.settings = new(v.frame.Settings)
	}
	return v.settings
}
