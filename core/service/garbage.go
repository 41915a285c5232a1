package service

import (
	"runtime/debug"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/hub"
)

const (
	// A batch of floodEntries means a thousand events a second or more, which counts as a flood.
	floodEntries = 2000
	// floodGarbage is the garbage that may gather in a flood, as a percentage of the live heap.
	floodGarbage = 200
	// A flood is over after floodOverIn without such a batch.
	floodOverIn = 3 * time.Second
)

// A floodGauge wraps the hub's store, and makes the garbage collector run less often during a flood of events. Skerry
// usually keeps its heap tight, and in a flood that would take a fifth of its time.
type floodGauge struct {
	hub.Store

	mu       sync.Mutex
	endTimer *time.Timer // nil unless there is a flood
	usual    int         // the collector's setting before the flood
}

// Save implements [hub.Store].
func (g *floodGauge) Save(changes core.StoreBatch) error {
	if len(changes.Entries) >= floodEntries {
		g.noteFlood()
	}
	return g.Store.Save(changes)
}

// noteFlood starts a flood, or prolongs the one that is under way.
func (g *floodGauge) noteFlood() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.endTimer == nil {
		g.usual = debug.SetGCPercent(floodGarbage)
		g.endTimer = time.AfterFunc(floodOverIn, g.endFlood)
		return
	}
	stopped := g.endTimer.Stop() // false if endFlood is already waiting for the lock
	if stopped {
		g.endTimer.Reset(floodOverIn)
	}
}

func (g *floodGauge) endFlood() {
	g.mu.Lock()
	defer g.mu.Unlock()
	debug.SetGCPercent(g.usual)
	g.endTimer = nil
}
