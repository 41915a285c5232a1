package process

import (
	"context"
	"os/exec"

	"skerry/platform/lazy"
)

// Command is [exec.CommandContext] for every system: no console window flashes, and no shell reads the arguments.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	adapt(command)
	return command
}

// Release starts a [Command] that outlives this process and its terminal, and does not wait for it.
func Release(command *exec.Cmd) error {
	setApart(command)
	if err := command.Start(); err != nil {
		return err
	}
	go func() { _ = command.Wait() }() // only so that no zombie stays
	return nil
}

// shimCall matches the place where a batch file from npm, pnpm or Yarn passes its arguments on.
var shimCall = lazy.Regexp(`"%~?dp0%?\\([^"%]+)"\s+%\*`)

// ShimTarget returns the program or script that such a batch file runs, relative to the batch file's folder, or "".
func ShimTarget(batch string) string {
	if match := shimCall.FindStringSubmatch(batch); match != nil {
		return match[1]
	}
	return ""
}
