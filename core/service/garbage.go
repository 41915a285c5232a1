package service

import (
	"runtime/debug"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/hub"
)

const (
	// A batch of this many entries means a thousand events a second or more.
	floodEntries = 2000
	// floodGarbage is the garbage that may gather in a flood, as a percentage of the live heap.
	floodGarbage = 200
	floodOverIn  = 3 * time.Second
)

// A floodGauge is a store that has garbage collected less often during a flood of events.
// Skerry usually keeps its heap tight, which would then take a fifth of its time.
type floodGauge struct {
	hub.Store

	mu    sync.Mutex
	ebb   *time.Timer // nil unless there is a flood
	usual int
}

// Save implements [hub.Store].
func (g *floodGauge) Save(changes core.Changes) error {
	if len(changes.Entries) >= floodEntries {
		g.flood()
	}
	return g.Store.Save(changes)
}

func (g *floodGauge) flood() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ebb == nil {
		g.usual = debug.SetGCPercent(floodGarbage)
		g.ebb = time.AfterFunc(floodOverIn, g.calm)
	} else if g.ebb.Stop() {
		g.ebb.Reset(floodOverIn)
	}
}

func (g *floodGauge) calm() {
	g.mu.Lock()
	defer g.mu.Unlock()
	debug.SetGCPercent(g.usual)
	g.ebb = nil
}
