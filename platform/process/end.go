//go:build !js

package process

import (
	"slices"
	"time"
)

// Identify returns the ID of the process that has this process id now.
func Identify(pid int) (ID, error) {
	info, err := lookUp(pid)
	return info.ID, err
}

// Family returns a process, if it still runs, with all processes that descend from it or are in its group.
func Family(root ID) (family []ID) {
	processes := all()
	idReused := slices.ContainsFunc(processes, func(p Info) bool { return p.PID == root.PID && p.ID != root })
	if idReused || root.PID <= 1 {
		return nil
	}
	for grown := true; grown; {
		grown = false
		for _, p := range processes {
			isChild := slices.ContainsFunc(family, func(id ID) bool { return id.PID == p.Parent })
			related := p.ID == root || p.Group == root.PID || isChild
			if related && !slices.Contains(family, p.ID) {
				family = append(family, p.ID)
				grown = true
			}
		}
	}
	return family
}

// End asks processes to end, by a hang-up, and kills those that still run after grace.
func End(processes []ID, grace time.Duration) {
	for _, force := range []bool{false, true} {
		for _, id := range processes {
			if !id.Ended() {
				stop(id.PID, force)
			}
		}
		deadline := time.Now().Add(grace)
		for _, id := range processes {
			EndsWithin(id, time.Until(deadline))
		}
	}
}

// EndsWithin waits for a process to end, and reports whether it has.
func EndsWithin(id ID, timeout time.Duration) bool {
	deadline := time.Now().Add(timeout)
	for !id.Ended() && time.Now().Before(deadline) {
		time.Sleep(20 * time.Millisecond)
	}
	return id.Ended()
}
