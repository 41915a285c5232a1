package handover

import (
	"os"
	"os/exec"
	"os/signal"
)

// To runs a program in this program's place, and returns its exit status. As in exec, args[0] is its name.
func To(program string, args []string) (status int, err error) {
	// Windows cannot replace a process, so this process waits. Ctrl+C reaches both, and only the other acts on it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	other := exec.Cmd{Path: program, Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	err = other.Run()
	if other.ProcessState == nil {
		return 0, err
	}
	return other.ProcessState.ExitCode(), nil
}
