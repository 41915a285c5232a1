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

// shimCall is where a batch file of npm's, pnpm's or Yarn's passes its arguments on.
var shimCall = lazy.Regexp(`"%~?dp0%?\\([^"%]+)"\s+%\*`)

// ShimTarget gives what such a file runs, from its own folder, or "".
func ShimTarget(batch string) string {
	if match := shimCall.FindStringSubmatch(batch); match != nil {
		return match[1]
	}
	return ""
}
