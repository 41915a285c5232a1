//go:build unix

// Package handover lets another program take over the rest of this program's work. The hook links this
// package, so it imports little.
package handover

import (
	"os"
	"syscall"
)

// To runs a program in this program's place, and returns its exit status. As in exec, args[0] is its name.
func To(program string, args []string) (status int, err error) {
	return 0, syscall.Exec(program, args, os.Environ()) // Exec returns only if it fails
}
