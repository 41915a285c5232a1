// Package process starts, looks up and ends processes, and finds their ancestors.
package process

import (
	"errors"
	"path/filepath"
)

// ErrGone means that no process runs under that id.
var ErrGone = errors.New("process has ended")

// maxDepth ends a walk through ancestors that a reused process id has sent round in a circle.
const maxDepth = 256

// ID names one run of a program. Process ids are reused, so an ID includes the start time.
type ID struct {
	PID int `json:"pid"`
	// Started is the start time in the system's own form. Setting the clock does not change it.
	Started string `json:"started"`
}

// Info describes a running process.
type Info struct {
	ID
	Parent, Group int
	Terminal      int  // the controlling terminal's device, or 0
	InFront       bool // the process's group gets that terminal's keys
	Program       string
	Args          []string
}

// Named reports whether the process was started as the program called name.
func (p Info) Named(name string) bool {
	return p.Program == name || len(p.Args) > 0 && filepath.Base(p.Args[0]) == name
}

// Ended reports whether this run of the program is known to be over.
func (id ID) Ended() bool {
	now, err := lookUp(id.PID)
	return errors.Is(err, ErrGone) || err == nil && now.ID != id
}

// Lineage returns the process and its ancestors, nearest first.
func Lineage(pid int) ([]Info, error) {
	var lineage []Info
	for pid > 0 && len(lineage) < maxDepth {
		info, err := lookUp(pid)
		if err != nil {
			break // other users' processes may be hidden from us
		}
		info.Args = arguments(pid)
		lineage = append(lineage, info)
		pid = info.Parent
	}
	if len(lineage) == 0 {
		return nil, ErrGone
	}
	return lineage, nil
}

// Children returns the processes that pid started, without their arguments.
func Children(pid int) []Info {
	var children []Info
	for _, info := range all() {
		if info.Parent == pid {
			children = append(children, info)
		}
	}
	return children
}
