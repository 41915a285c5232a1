package hub

import (
	"slices"
	"sync"

	"skerry/platform/process"
)

// restrained holds the processes that Skerry has started to run code which an agent may have written.
type restrained struct{ processes sync.Map }

// Restrain gives a process and its descendants no more rights than an agent's have, until release is called.
func (h *Hub) Restrain(id process.ID) (release func()) {
	h.restrained.processes.Store(id, true)
	return func() { h.restrained.processes.Delete(id) }
}

func (r *restrained) hasAny(lineage []process.ID) bool {
	return slices.ContainsFunc(lineage, func(id process.ID) bool {
		_, found := r.processes.Load(id)
		return found
	})
}
