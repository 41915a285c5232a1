package adapter

import (
	"cmp"
	"runtime"
)

// Host is the machine as a connector sees it.
type Host struct {
	OS        string // if not this one
	UserHome  string
	Getenv    func(name string) string
	Environ   []string          // all that Getenv knows
	Approvals map[string]bool   // from the settings, by agent
	Programs  map[string]string // from the settings, by agent
	Hook      string            // the installed hook's path
}

// System gives the host's operating system, as in GOOS.
func (h Host) System() string { return cmp.Or(h.OS, runtime.GOOS) }
