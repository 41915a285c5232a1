package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/process"
	"skerry/platform/shell"
)

// maxComplaint is how much of a program's complaint an error holds. A hook can print a whole test run.
const maxComplaint = 1500

// redirecting are the variables that would point git at another repository.
var redirecting = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}

// A User runs git and gh in a folder as the user would, with their identity, keys, filters and hooks.
type User struct {
	Host   adapter.Host
	Folder string
	// Started, if set, is told of each process, and gives a function to call at its end.
	Started func(pid int) (ended func())

	env   []string
	input string
}

// In returns the same user in another folder.
func (u User) In(folder string) User {
	u.Folder = folder
	return u
}

// With returns the same user with further variables.
func (u User) With(env ...string) User {
	u.env = slices.Concat(u.env, env)
	return u
}

// Given returns the same user, whose programs get a text as their input.
func (u User) Given(input string) User {
	u.input = input
	return u
}

// Git runs git and returns its output, without the last line break.
func (u User) Git(ctx context.Context, args ...string) (string, error) {
	output, err := u.Run(ctx, "git", args...)
	return strings.TrimSuffix(output, "\n"), err
}

// Value returns git's output, or "" if git fails.
func (u User) Value(ctx context.Context, args ...string) string {
	output, err := u.Git(ctx, args...)
	if err != nil {
		return ""
	}
	return output
}

// Succeeds reports whether git ends with status 0.
func (u User) Succeeds(ctx context.Context, args ...string) bool {
	_, err := u.Git(ctx, args...)
	return err == nil
}

// Records returns the output of a git command that is run with -z.
func (u User) Records(ctx context.Context, args ...string) ([]string, error) {
	output, err := u.Run(ctx, "git", args...)
	return records(output), err
}

// Status returns the files that are changed or untracked, and those that are ignored if the options ask for them.
func (u User) Status(ctx context.Context, options ...string) (changed, ignored []string, _ error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"}
	entries, err := u.Records(ctx, append(args, options...)...)
	for _, entry := range entries {
		if name, isIgnored := strings.CutPrefix(entry, "!! "); isIgnored {
			ignored = append(ignored, name)
		} else {
			changed = append(changed, entry[len("?? "):])
		}
	}
	return changed, ignored, err
}

// CommitOf returns the commit that a name stands for, or "".
func (u User) CommitOf(ctx context.Context, name string) string {
	return u.Value(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
}

// HasRef reports whether a full name such as refs/heads/main exists.
func (u User) HasRef(ctx context.Context, ref string) bool {
	return u.Succeeds(ctx, "show-ref", "--quiet", "--verify", ref)
}

// Branch returns the name of the branch that is checked out, or "".
func (u User) Branch(ctx context.Context) string {
	return strings.TrimPrefix(u.Value(ctx, "symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
}

// Has reports whether a program is installed.
func (u User) Has(program string) bool { return shell.Find(u.Host.Environ, program) != "" }

// Run runs a program and returns its output, also if it fails. The error then holds the program's complaint.
func (u User) Run(ctx context.Context, program string, args ...string) (string, error) {
	command := process.Apart(process.Command(ctx, cmp.Or(shell.Find(u.Host.Environ, program), program), args...))
	command.Dir = u.Folder
	quiet := []string{"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1"}
	command.Env = slices.Concat(shell.Without(u.Host.Environ, redirecting...), quiet, u.env)
	var output, complaint bytes.Buffer
	command.Stdin = strings.NewReader(u.input)
	command.Stdout = &output
	command.Stderr = &complaint
	err := command.Start()
	if err == nil {
		if u.Started != nil {
			defer u.Started(command.Process.Pid)()
		}
		err = command.Wait()
	}
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return output.String(), nil
	}
	cause := cmp.Or(strings.TrimSpace(complaint.String()), strings.TrimSpace(output.String()), err.Error())
	return output.String(), core.NewMessage("git.refused", "Program", program, "Cause", core.Abridge(cause, maxComplaint))
}
