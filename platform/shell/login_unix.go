//go:build unix

package shell

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"slices"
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
	command.WaitDelay = time.Second // a program that the shell started may outlive the shell
	return command
}

// LoginEnvironment returns the environment that the user's shell makes of base in a new terminal. If
// there is no shell, or with an error, it returns base.
func LoginEnvironment(ctx context.Context, base []string) ([]string, error) {
	program := Value(base, "SHELL")
	if program == "" {
		return base, nil
	}
	ctx, cancel := context.WithTimeout(ctx, loginTime)
	defer cancel()
	mark := rand.Text() // sets the variables apart from whatever the start-up files print
	script := "echo " + mark + "; /usr/bin/env -0; echo " + mark
	command := exec.CommandContext(ctx, program, "-l", "-i", "-c", script)
	command.Env = slices.Clone(base)
	command.Dir = Value(base, "HOME")
	// Without a session of its own, an interactive shell would take over the terminal that Skerry was started in.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = 200 * time.Millisecond
	output, err := command.Output()
	parts := strings.Split(string(output), mark+"\n")
	if len(parts) < 3 {
		return base, cmp.Or(ctx.Err(), err, os.ErrInvalid)
	}
	pairs := strings.Split(strings.TrimSuffix(parts[1], "\x00"), "\x00")
	env := Without(pairs, "_", "SHLVL", "PWD", "OLDPWD")
	return withPathOf(env, base), nil // some systems' login files start the PATH afresh
}
