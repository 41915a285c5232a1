package pty

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/charmbracelet/x/conpty"
	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

// A Terminal is Skerry's end of a pseudo-console. Closing it sends the program a hang-up.
type Terminal struct{ *conpty.ConPty }

// Start starts a command on a new terminal.
func Start(command *exec.Cmd, columns, rows int) (Terminal, error) {
	if command.Err != nil {
		return Terminal{}, command.Err
	}
	console, err := conpty.New(columns, rows, 0)
	if err != nil {
		return Terminal{}, err
	}
	pid, handle, err := console.Spawn(command.Path, command.Args, &syscall.ProcAttr{Dir: command.Dir, Env: command.Env})
	if err == nil {
		defer windows.Close(windows.Handle(handle))
		command.Process, err = os.FindProcess(pid)
	}
	if err != nil {
		_ = console.Close()
	}
	return Terminal{console}, err
}

// SetWriteDeadline has no deadline to set: the console's host takes all input at once.
func (Terminal) SetWriteDeadline(time.Time) error { return os.ErrNoDeadline }

// Follow prepares this process's own terminal to show another terminal's output, and calls resized
// when its size changes.
func Follow(resized func()) {
	var mode uint32
	if windows.GetConsoleMode(windows.Stdout, &mode) == nil {
		_ = windows.SetConsoleMode(windows.Stdout, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	}
	go func() {
		var lastColumns, lastRows int
		for range time.Tick(250 * time.Millisecond) {
			columns, rows, _ := term.GetSize(int(windows.Stdout))
			if columns != lastColumns || rows != lastRows {
				lastColumns, lastRows = columns, rows
				resized()
			}
		}
	}()
}
