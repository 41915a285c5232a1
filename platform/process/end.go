//go:build !js

package process

import (
	"slices"
	"time"
)

// Identify gives the run that has this process id now.
func Identify(pid int) (ID, error) {
	info, err := lookUp(pid)
	return info.ID, err
}

// Family gives a process, if it still runs, with all that descend from it or are in its group.
func Family(root ID) (family []ID) {
	processes := all()
	if slices.ContainsFunc(processes, func(p Info) bool { return p.PID == root.PID && p.ID != root }) || root.PID <= 1 {
		return nil // its id is another's now
	}
	for grown := true; grown; {
		grown = false
		for _, p := range processes {
			related := p.ID == root || p.Group == root.PID ||
				slices.ContainsFunc(family, func(id ID) bool { return id.PID == p.Parent })
			if related && !slices.Contains(family, p.ID) {
				family = append(family, p.ID)
				grown = true
			}
		}
	}
	return family
}

// End hangs processes up, and kills those that are still there after grace.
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
func EndsWithin(id ID, patience time.Duration) bool {
	for deadline := time.Now().Add(patience); !id.Ended() && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	return id.Ended()
}
