//go:build unix

package shell

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

const loginTime = 8 * time.Second

// Native is the dialect that [Command] takes.
const Native = Sh

// Command runs a command line as agents do.
func Command(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	command.WaitDelay = time.Second // what the shell started may outlive it
	return command
}

// LoginEnvironment gives what the user's shell makes of base in a new terminal. With an error or no shell, it gives base.
func LoginEnvironment(ctx context.Context, base []string) ([]string, error) {
	if Value(base, "SHELL") == "" {
		return base, nil
	}
	ctx, cancel := context.WithTimeout(ctx, loginTime)
	defer cancel()
	mark := rand.Text() // start-up files print what they like
	command := exec.CommandContext(
		ctx,
		Value(base, "SHELL"),
		"-l",
		"-i",
		"-c",
		"echo "+mark+"; /usr/bin/env -0; echo "+mark,
	)
	// An interactive shell would take over the terminal that Skerry was started in.
	command.Env, command.Dir, command.SysProcAttr = append(
		[]string{},
		base...), Value(
		base,
		"HOME",
	), &syscall.SysProcAttr{
		Setsid: true,
	}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = 200 * time.Millisecond
	output, err := command.Output()
	parts := strings.Split(string(output), mark+"\n")
	if len(parts) < 3 {
		return base, cmp.Or(ctx.Err(), err, os.ErrInvalid)
	}
	env := Without(strings.Split(strings.TrimSuffix(parts[1], "\x00"), "\x00"), "_", "SHLVL", "PWD", "OLDPWD")
	return withPathOf(env, base), nil // some systems' login files start the PATH afresh
}
