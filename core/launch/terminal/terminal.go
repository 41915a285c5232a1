// Package terminal runs programs in terminals that the user can attach to, type in and leave again.
// [Tmux] hosts them where tmux is installed, and [Plain] elsewhere.
package terminal

import (
	"context"
	"os/exec"
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/process"
	"skerry/platform/pty"
)

// firstSize is a terminal's size until someone attaches to it.
var firstSize = core.Size{Columns: 120, Rows: 36}

// A Program is what to run.
type Program struct {
	Args   []string // the first is the program's full path
	Env    []string
	Folder string
}

// Running is a program that has been started.
type Running struct {
	process.ID
	TmuxSocket, TmuxPane string
}

// An Exit is how a program ended.
type Exit struct {
	// Status is negative if the program was killed, or its terminal has gone.
	Status int
	Output string // the last lines that the program printed
}

// A Host keeps terminals. Each has an id, which must be safe in a file name and on a command line.
type Host interface {
	Start(ctx context.Context, id string, program Program) (Running, error)
	// Screen returns the text that a terminal shows.
	Screen(ctx context.Context, id string) string
	Attach(id string, size core.Size) (core.Stream, error)
	// Remove removes a terminal whose program has ended, and returns how the program ended.
	Remove(ctx context.Context, id string) Exit
}

// View runs a program on a pseudo-terminal for as long as the returned stream is open.
func View(program Program, size core.Size) (core.Stream, error) {
	command := program.command()
	terminal, err := pty.Start(command, size.Columns, size.Rows)
	if err != nil {
		return nil, err
	}
	go func() { _ = command.Wait() }()
	return view{terminal}, nil
}

func (p Program) command() *exec.Cmd {
	command := process.Command(context.Background(), p.Args[0], p.Args[1:]...)
	command.Dir = p.Folder
	command.Env = slices.Concat(p.Env, []string{"TERM=xterm-256color", "COLORTERM=truecolor"})
	return command
}

type view struct{ pty.Terminal }

func (v view) Resize(size core.Size) error {
	size = size.Bounded()
	return v.Terminal.Resize(size.Columns, size.Rows)
}

const (
	lastLines = 12
	lastBytes = 1500
)

// lastOutput returns the last lines of a screen that are not empty.
func lastOutput(screen string) string {
	var lines []string
	for line := range strings.Lines(screen) {
		line = strings.TrimRight(line, " \n")
		if line != "" {
			lines = append(lines, line)
		}
	}
	lines = lines[max(len(lines)-lastLines, 0):]
	return core.Abridge(strings.Join(lines, "\n"), lastBytes)
}
