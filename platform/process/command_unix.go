//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// adapt does nothing, because on Unix the arguments go straight to the program.
func adapt(*exec.Cmd) {}

// Detach starts a program that outlives this process and its terminal.
func Detach(program string, args ...string) error {
	command := exec.Command(program, args...)
	setApart(command)
	return command.Start()
}

func setApart(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// stop sends a process SIGHUP or, with force, SIGKILL.
func stop(pid int, force bool) {
	signal := syscall.SIGHUP
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(pid, signal)
}
