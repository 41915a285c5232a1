//go:build !js

package process

import (
	"context"
	"os/exec"
	"time"
)

// apartGrace is how long a program gets to tidy up after it has been told to end.
const apartGrace = 3 * time.Second

// Apart gives a command a process group of its own, and no terminal to ask questions in. When its context ends, the
// command and all that it has started are asked to end before they are killed, so that git can remove its locks.
// The command must have been made with a context, as by [exec.CommandContext].
func Apart(command *exec.Cmd) *exec.Cmd {
	setApart(command)
	command.WaitDelay = time.Second // a program that it has started may keep its output open
	command.Cancel = func() error {
		if id, err := Identify(command.Process.Pid); err == nil {
			End(Family(id), apartGrace)
		}
		return context.Canceled
	}
	return command
}
