//go:build unix

// Package shell writes the commands that agents run through a shell.
package shell

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

// HookCommand gives the command line that runs the hook for an agent. It stays
// silent and succeeds even if the program is gone or crashes, because agents
// show errors to the user and take some exit statuses as a refusal.
func HookCommand(hook, agent string, flags ...string) string {
	words := append([]string{Quote(hook), "--agent", agent}, flags...)
	return strings.Join(words, " ") + " 2>/dev/null || true"
}

// Quote makes text one word, in sh, bash, zsh and fish alike.
func Quote(text string) string {
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text) + "'"
}

// Command runs a command line as agents do.
func Command(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	command.WaitDelay = time.Second // what the shell started may outlive it
	return command
}
