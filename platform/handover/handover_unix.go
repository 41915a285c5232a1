//go:build unix

// Package handover lets another program do the rest of this one's work. The hook links it, so it imports little.
package handover

import (
	"os"
	"syscall"
)

// To runs a program in this one's place, and gives its exit status. The first argument is the name that it is told.
func To(program string, args []string) (status int, err error) {
	return 0, syscall.Exec(program, args, os.Environ()) // which returns only if it fails
}
