package handover

import (
	"os"
	"os/exec"
	"os/signal"
)

// To runs a program in this one's place, and gives its exit status. The first argument is the name that it is told.
func To(program string, args []string) (status int, err error) {
	// Windows cannot replace a process, so this one waits. Ctrl+C reaches both, and is the other's to act on.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	other := exec.Cmd{Path: program, Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	err = other.Run()
	if other.ProcessState == nil {
		return 0, err
	}
	return other.ProcessState.ExitCode(), nil
}
