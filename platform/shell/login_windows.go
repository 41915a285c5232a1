package shell

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/windows"

	"skerry/platform/process"
)

// Native is the dialect that [Command] takes.
const Native = Cmd

// Command runs a command line as agents do.
func Command(ctx context.Context, line string) *exec.Cmd {
	system, _ := windows.GetSystemDirectory() // if this fails, cmd.exe is looked for on the PATH
	command := process.Command(ctx, filepath.Join(system, "cmd.exe"))
	command.SysProcAttr.CmdLine = `cmd /d /s /c "` + line + `"`
	command.WaitDelay = time.Second
	return command
}

// LoginEnvironment adds to base what a new terminal would have: the variables that were set after this process began.
func LoginEnvironment(_ context.Context, base []string) ([]string, error) {
	if Value(base, "USERNAME") == "" { // base is not a user's environment
		return base, nil
	}
	var token windows.Token
	const access = windows.TOKEN_QUERY | windows.TOKEN_DUPLICATE
	if err := windows.OpenProcessToken(windows.CurrentProcess(), access, &token); err != nil {
		return base, err
	}
	defer token.Close()
	fresh, err := token.Environ(false)
	env := withPathOf(base, fresh)
	for _, pair := range fresh {
		if name, _, _ := strings.Cut(pair, "="); Value(env, name) == "" {
			env = append(env, pair)
		}
	}
	return env, err
}
