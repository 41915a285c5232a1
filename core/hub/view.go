package hub

import (
	"sync"

	"skerry/core"
	"skerry/core/live"
)

// A view is the state at one moment. A whole snapshot copies every session, so it is made only when someone asks.
type view struct {
	frame    core.Snapshot // without its sessions
	rows     []*core.Session
	snapshot func() *core.Snapshot
}

func newView(frame core.Snapshot, state *live.State) *view {
	frame.Requests = state.Requests()
	frame.Limits = state.Limits()
	v := &view{frame: frame, rows: state.Rows()}
	v.snapshot = sync.OnceValue(func() *core.Snapshot {
		snapshot := v.frame
		snapshot.Sessions = live.Copies(v.rows)
		return &snapshot
	})
	return v
}

// Latest gives the newest snapshot without waiting for the hub.
func (h *Hub) Latest() *core.Snapshot { return h.latest.Load().snapshot() }

// Session gives one session of the newest snapshot, or nil. It is cheaper than [Hub.Latest], for a hook's path.
func (h *Hub) Session(id string) *core.Session {
	for _, row := range h.latest.Load().rows {
		if row.ID == id {
			return row
		}
	}
	return nil
}

// Settings gives those of the newest snapshot. It is cheaper than [Hub.Latest], for a hook's path.
func (h *Hub) Settings() *core.Settings { return &h.latest.Load().frame.Settings }
