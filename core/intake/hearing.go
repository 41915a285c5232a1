package intake

import (
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
)

// hearEvery is about the finest that a file's time tells.
const hearEvery = 4 * time.Millisecond

// A hearing keeps track of the notes on disk which say that an agent's hooks work.
type hearing struct {
	mu      sync.Mutex
	heardAt map[string]time.Time
	owed    []adapter.Connector // whose notes have yet to be renewed
}

// hear writes the note. Tools' events are many, so for those it is renewed once the hook has its answer.
func (in *Intake) hear(agent adapter.Agent, kind core.EventKind) {
	connector, ok := agent.(adapter.Connector)
	if !ok {
		return
	}
	canWait := kind == core.ToolStarted || kind == core.ToolFinished
	if !canWait || !in.heard.putOff(connector) {
		in.Setup.Hear(connector)
	}
}

// putOff reports false for an agent's first event, whose note may not exist yet.
func (h *hearing) putOff(agent adapter.Connector) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	name := agent.Identity().Name
	last, known := h.heardAt[name]
	if known && time.Since(last) < hearEvery {
		return true
	}
	if h.heardAt == nil {
		h.heardAt = map[string]time.Time{}
	}
	h.heardAt[name] = time.Now()
	if known {
		h.owed = append(h.owed, agent)
	}
	return known
}

// Answered implements [skerry/core/remote/socket.Hooks].
func (in *Intake) Answered() {
	in.heard.mu.Lock()
	owed := in.heard.owed
	in.heard.owed = nil
	in.heard.mu.Unlock()
	for _, agent := range owed {
		in.Setup.Hear(agent)
	}
}
