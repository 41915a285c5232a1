package program

import (
	"skerry/core"
	"skerry/platform/process"
)

// LostTerminal reports whether a program that is of no use without its terminal has outlived it.
func LostTerminal(runner core.Runner) bool {
	if !runner.InTerminal || runner.Unattended || runner.Shared {
		return false
	}
	lineage, err := process.Lineage(runner.PID)
	return err == nil && lineage[0].Terminal == 0
}
