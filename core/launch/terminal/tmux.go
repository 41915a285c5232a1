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

// These hidden commands of the main program are run only by tmux.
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

// FindTmux returns the path of tmux on an environment's PATH, or "".
// It never finds tmux on Windows, where tmux could run only MSYS's own programs.
func FindTmux(env []string) string {
	if runtime.GOOS == "windows" {
		return ""
	}
	return shell.Find(env, "tmux")
}

// Check refuses a tmux that is older than 3.1. A tmux that names no version was built from the latest source.
func (t Tmux) Check(ctx context.Context) error {
	output, err := t.run(ctx, "-V")
	if err != nil {
		return err
	}
	match := tmuxVersion.FindStringSubmatch(output)
	if match == nil {
		return nil
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	if major < 3 || (major == 3 && minor < 1) {
		return core.NewMessage("terminal.oldTmux", "Version", core.FirstLine(output), "Program", t.Program)
	}
	return nil
}

// environment returns the few variables that the tmux server gets.
// Each program gets its own environment, which has the user's API keys.
func (t Tmux) environment() []string {
	env := []string{paths.HomeVariable + "=" + string(t.Home), "SHELL=/bin/sh"}
	for _, name := range []string{"HOME", "PATH", "LANG", "LC_ALL", "LC_CTYPE", "TMPDIR", "TERMINFO", "TERMINFO_DIRS"} {
		if value := shell.Value(t.Env, name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// Args returns a tmux command line for Skerry's server.
func (t Tmux) Args(args ...string) []string {
	return append([]string{t.Program, "-u", "-S", t.Home.Tmux()}, args...)
}

func (t Tmux) run(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, tmuxTimeout)
	defer cancel()
	command := process.Command(ctx, t.Program, t.Args(args...)[1:]...)
	command.Env = t.environment()
	command.Dir = t.Home.Terminals()
	command.WaitDelay = time.Second
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", core.NewMessage("terminal.tmuxFailed", "Cause", core.FirstLine(string(exit.Stderr)+"\n"+err.Error()))
	}
	return string(output), err
}

// Start implements [Host]. The program is passed in a file, since tmux interprets its arguments and takes only 16 KB
// of them.
func (t Tmux) Start(ctx context.Context, id string, program Program) (Running, error) {
	var output string
	err := t.writeStartFiles(id, program)
	if err == nil {
		output, err = t.run(ctx, startArgs(id)...)
	}
	if err != nil {
		return Running{}, errors.Join(err, os.RemoveAll(specFile(t.Home, id)))
	}
	running := Running{TmuxSocket: t.Home.Tmux()}
	_, _ = fmt.Sscan(output, &running.PID, &running.TmuxPane)
	if identified, err := process.Identify(running.PID); err == nil { // the program may have ended already
		running.ID = identified
	}
	return running, nil
}

// writeStartFiles writes the file that describes a terminal's program, and tmux's settings.
func (t Tmux) writeStartFiles(id string, program Program) error {
	terminalType := "tmux-256color"
	if runtime.GOOS == "darwin" {
		terminalType = "screen-256color"
	}
	settings := tmuxSettings + "set -g default-terminal " + terminalType + "\n"

	var spec bytes.Buffer
	encodeErr := gob.NewEncoder(&spec).Encode(program)
	specErr := files.Replace(specFile(t.Home, id), spec.Bytes(), 0o600)
	settingsErr := files.Replace(filepath.Join(t.Home.Terminals(), "tmux.conf"), []byte(settings), 0o600)
	return errors.Join(encodeErr, specErr, settingsErr)
}

// startArgs returns the tmux commands that start a terminal, print its process and pane, and record its output.
func startArgs(id string) []string {
	const skerry = `exec "$` + paths.HomeVariable + `/bin/` + paths.ProgramName + `" `
	return []string{
		"-f", "tmux.conf",
		"new-session", "-d", "-s", id,
		"-x", strconv.Itoa(firstSize.Columns), "-y", strconv.Itoa(firstSize.Rows),
		"-P", "-F", "#{pane_pid} #{pane_id}",
		"/bin/sh", "-c", skerry + becomeCommand + " " + id,
		";",
		"pipe-pane", "-t", target(id), skerry + recordCommand + " " + id + " #{pane_tty}",
	}
}

// target returns tmux's name for the pane of the terminal with exactly this id.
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

// AttachWithoutCore attaches to a session's terminal while Skerry is not running.
// Prefix is the start of the id of the session that the terminal was started for.
func AttachWithoutCore(ctx context.Context, home paths.Home, prefix string, size core.Size) (core.Stream, error) {
	t := ownTmux(home)
	listed, _ := t.run(ctx, "list-sessions", "-F", "#{session_name}")
	id, err := core.FindByID(strings.Fields(listed), prefix, func(id string) string { return id }, core.ErrNotRunning)
	if err != nil {
		return nil, err
	}
	return t.Attach(id, size)
}

// AnyRunning reports whether a launched session still runs, with or without Skerry.
func AnyRunning(ctx context.Context, home paths.Home) bool {
	dead, _ := ownTmux(home).run(ctx, "list-panes", "-a", "-F", "#{pane_dead}")
	return strings.Contains(dead, "0")
}

var deadNotice = lazy.Regexp(`(?m)^Pane is dead.*$`)

// Remove implements [Host].
func (t Tmux) Remove(ctx context.Context, id string) Exit {
	status := t.exitStatus(ctx, id)
	screen, _ := t.run(ctx,
		"capture-pane", "-p", "-J", "-S", "-100", "-t", target(id), ";",
		"kill-session", "-t", "="+id,
	)
	_ = os.Remove(specFile(t.Home, id)) // the file is still there if the program never ran
	return Exit{Status: status, Output: lastOutput(deadNotice.ReplaceAllString(screen, ""))}
}

// exitStatus waits until tmux has seen a terminal's program end, and has read the last of its output.
// It returns the program's exit status, or -1 if the program was killed or its status is unknown.
func (t Tmux) exitStatus(ctx context.Context, id string) int {
	const format = "#{pane_dead} #{?pane_dead_signal,-1,#{pane_dead_status}}"
	status := -1
	for range 25 {
		state, runErr := t.run(ctx, "list-panes", "-t", target(id), "-F", format)
		_, scanErr := fmt.Sscanf(state, "1 %d", &status)
		if runErr != nil || scanErr == nil {
			break
		}
		time.Sleep(40 * time.Millisecond)
		// tmux can miss the signal that a child has ended, and notices only when another child ends.
		_, _ = t.run(ctx, "run-shell", "true")
	}
	return status
}
