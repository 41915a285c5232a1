package program

import (
	"skerry/core"
	"skerry/platform/process"
)

// LostTerminal reports whether a program that needs its terminal is still running after the terminal has closed.
func LostTerminal(runner core.Runner) bool {
	if !runner.InTerminal || runner.Unattended || runner.Shared {
		return false
	}
	lineage, err := process.Lineage(runner.PID)
	return err == nil && lineage[0].Terminal == 0
}
