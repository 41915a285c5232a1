package launch

import (
	"time"

	"skerry/platform/process"
)

// A processTable looks up and ends processes. It exists so that tests can run without real ones.
type processTable interface {
	Ended(id process.ID) bool
	EndsWithin(id process.ID, wait time.Duration) bool
	// Lineage returns a process and its ancestors, nearest first, or nothing if the process has gone.
	Lineage(pid int) []process.Info
	Family(root process.ID) []process.ID
	End(ids []process.ID, grace time.Duration)
}

// systemProcesses is the operating system's process table.
type systemProcesses struct{}

func (systemProcesses) Ended(id process.ID) bool { return id.Ended() }

func (systemProcesses) EndsWithin(id process.ID, wait time.Duration) bool {
	return process.EndsWithin(id, wait)
}

func (systemProcesses) Lineage(pid int) []process.Info {
	lineage, _ := process.Lineage(pid)
	return lineage
}

func (systemProcesses) Family(root process.ID) []process.ID { return process.Family(root) }

func (systemProcesses) End(ids []process.ID, grace time.Duration) { process.End(ids, grace) }
