package adapter

import (
	"cmp"
	"runtime"
)

// Host is the machine as a connector sees it.
type Host struct {
	OS        string // as in GOOS; empty for the system that Skerry runs on
	UserHome  string
	Getenv    func(name string) string
	Environ   []string          // every variable that Getenv knows, as NAME=value
	Approvals map[string]bool   // from the settings, by agent
	Programs  map[string]string // from the settings, by agent
	Hook      string            // the installed hook's path
}

// System returns the host's operating system, as in GOOS.
func (h Host) System() string { return cmp.Or(h.OS, runtime.GOOS) }
