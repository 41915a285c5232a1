package terminal

import (
	"bytes"
	"context"
	_ "embed" // for tmux's settings
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
	"skerry/platform/lazy"
	"skerry/platform/paths"
	"skerry/platform/process"
	"skerry/platform/shell"
)

const tmuxTimeout = 10 * time.Second

// The commands of the main program that only tmux runs.
const (
	becomeCommand = "terminal-become"
	recordCommand = "terminal-record"
)

//go:embed tmux.conf
var tmuxSettings string

var tmuxVersion = lazy.Regexp(`(\d+)\.(\d+)`)

// Tmux is a [Host] on Skerry's own tmux server, whose terminals outlive Skerry.
type Tmux struct {
	Program string
	Home    paths.Home
	Env     []string
}

// FindTmux gives the program on an environment's PATH, or "". One on Windows could run only MSYS's own programs.
func FindTmux(env []string) string {
	if runtime.GOOS == "windows" {
		return ""
	}
	return shell.Find(env, "tmux")
}

// Check refuses a tmux that is too old. One that names no version was built from its latest source.
func (t Tmux) Check(ctx context.Context) error {
	said, err := t.run(ctx, "-V")
	if match := tmuxVersion.FindStringSubmatch(said); err == nil && match != nil {
		major, _ := strconv.Atoi(match[1])
		if minor, _ := strconv.Atoi(match[2]); major < 3 || major == 3 && minor < 1 {
			return core.NewMessage("terminal.oldTmux", "Version", core.Headline(said), "Program", t.Program)
		}
	}
	return err
}

// environment is all that the server keeps. Each program gets its own, with the user's keys.
func (t Tmux) environment() []string {
	env := []string{paths.HomeVariable + "=" + string(t.Home), "SHELL=/bin/sh"}
	for _, name := range []string{"HOME", "PATH", "LANG", "LC_ALL", "LC_CTYPE", "TMPDIR", "TERMINFO", "TERMINFO_DIRS"} {
		if value := shell.Value(t.Env, name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// Args gives a tmux command line for Skerry's server.
func (t Tmux) Args(args ...string) []string {
	return append([]string{t.Program, "-u", "-S", t.Home.Tmux()}, args...)
}

func (t Tmux) run(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, tmuxTimeout)
	defer cancel()
	command := process.Command(ctx, t.Program, t.Args(args...)[1:]...)
	command.Env, command.Dir, command.WaitDelay = t.environment(), t.Home.Terminals(), time.Second
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", core.NewMessage("terminal.tmuxFailed", "Cause", core.Headline(string(exit.Stderr)+"\n"+err.Error()))
	}
	return string(output), err
}

// Start implements [Host]. The program goes by way of a file, since tmux reads a meaning into its arguments and takes only 16 KB of them.
func (t Tmux) Start(ctx context.Context, id string, program Program) (Running, error) {
	var spec bytes.Buffer
	kind := map[bool]string{false: "tmux-256color", true: "screen-256color"}[runtime.GOOS == "darwin"]
	err := errors.Join(
		gob.NewEncoder(&spec).Encode(program),
		files.Replace(specFile(t.Home, id), spec.Bytes(), 0o600),
		files.Replace(
			filepath.Join(t.Home.Terminals(), "tmux.conf"),
			[]byte(tmuxSettings+"set -g default-terminal "+kind+"\n"),
			0o600,
		),
	)
	var said string
	if err == nil {
		const self = `exec "$` + paths.HomeVariable + `/bin/` + paths.ProgramName + `" `
		said, err = t.run(
			ctx,
			"-f",
			"tmux.conf",
			"new-session",
			"-d",
			"-s",
			id,
			"-x",
			fmt.Sprint(firstSize.Columns),
			"-y",
			fmt.Sprint(firstSize.Rows),
			"-P",
			"-F",
			"#{pane_pid} #{pane_id}",
			"/bin/sh",
			"-c",
			self+becomeCommand+" "+id,
			";",
			"pipe-pane",
			"-t",
			target(id),
			self+recordCommand+" "+id+" #{pane_tty}",
		)
	}
	if err != nil {
		return Running{}, errors.Join(err, os.RemoveAll(specFile(t.Home, id)))
	}
	running := Running{TmuxSocket: t.Home.Tmux()}
	_, _ = fmt.Sscan(said, &running.PID, &running.TmuxPane)
	if identified, err := process.Identify(running.PID); err == nil { // or it has ended already
		running.ID = identified
	}
	return running, nil
}

func target(id string) string { return "=" + id + ":" }

func specFile(home paths.Home, id string) string { return filepath.Join(home.Terminals(), id+".start") }

// Screen implements [Host].
func (t Tmux) Screen(ctx context.Context, id string) string {
	screen, _ := t.run(ctx, "capture-pane", "-p", "-J", "-t", target(id))
	return screen
}

// Attach implements [Host].
func (t Tmux) Attach(id string, size core.Size) (core.Stream, error) {
	return View(Program{Args: t.Args("attach-session", "-t", "="+id), Env: t.environment(), Folder: "/"}, size)
}

func ownTmux(home paths.Home) Tmux {
	return Tmux{Program: FindTmux(os.Environ()), Home: home, Env: os.Environ()}
}

// Unattended shows a session's terminal while Skerry is not running. It goes by the session that the terminal was started for.
func Unattended(ctx context.Context, home paths.Home, prefix string, size core.Size) (core.Stream, error) {
	t := ownTmux(home)
	listed, _ := t.run(ctx, "list-sessions", "-F", "#{session_name}")
	id, err := core.FindByID(strings.Fields(listed), prefix, func(id string) string { return id }, core.ErrNotRunning)
	if err != nil {
		return nil, err
	}
	return t.Attach(id, size)
}

// AnyLeft reports whether a launched session still runs, with or without Skerry.
func AnyLeft(ctx context.Context, home paths.Home) bool {
	dead, _ := ownTmux(home).run(ctx, "list-panes", "-a", "-F", "#{pane_dead}")
	return strings.Contains(dead, "0")
}

var deadNotice = lazy.Regexp(`(?m)^Pane is dead.*$`)

// Remove implements [Host].
func (t Tmux) Remove(ctx context.Context, id string) Exit {
	exit := Exit{Status: -1}
	for range 25 { // until tmux has seen it end, and read the last of its output
		state, err := t.run(
			ctx,
			"list-panes",
			"-t",
			target(id),
			"-F",
			"#{pane_dead} #{?pane_dead_signal,-1,#{pane_dead_status}}",
		)
		if _, unknown := fmt.Sscanf(state, "1 %d", &exit.Status); err != nil || unknown == nil {
			break
		}
		time.Sleep(40 * time.Millisecond)
		_, _ = t.run(ctx, "run-shell", "true") // tmux can miss the signal of a child's end, until the next
	}
	screen, _ := t.run(ctx, "capture-pane", "-p", "-J", "-S", "-100", "-t", target(id), ";", "kill-session", "-t", "="+id)
	exit.Output = lastOutput(deadNotice.ReplaceAllString(screen, ""))
	_ = os.Remove(specFile(t.Home, id)) // if it never ran
	return exit
}
