//go:build unix

package pty

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// A Terminal is Skerry's end of a pseudo-terminal. Closing it sends the program a hang-up.
type Terminal struct{ *os.File }

// Start starts a command on a new terminal.
func Start(command *exec.Cmd, columns, rows int) (Terminal, error) {
	file, err := pty.StartWithSize(command, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
	if err != nil {
		return Terminal{}, err
	}
	defer file.Close()
	// Closing the file that the library returns would not end a read of it, so a non-blocking copy is used.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	copied, err := syscall.Dup(int(file.Fd()))
	if err != nil {
		return Terminal{}, err
	}
	syscall.CloseOnExec(copied)
	err = syscall.SetNonblock(copied, true)
	return Terminal{os.NewFile(uintptr(copied), file.Name())}, err
}

// Resize changes the terminal's size, and tells the program.
func (t Terminal) Resize(columns, rows int) error {
	raw, err := t.SyscallConn()
	if err != nil {
		return err
	}
	size := &unix.Winsize{Col: uint16(columns), Row: uint16(rows)}
	controlErr := raw.Control(func(fd uintptr) { err = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, size) })
	return errors.Join(controlErr, err)
}

// SizeOf returns the size of the terminal with this device name, or zeros.
func SizeOf(device string) (columns, rows int) {
	fd, err := unix.Open(device, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, 0
	}
	defer unix.Close(fd)
	size, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
	if err != nil {
		return 0, 0
	}
	return int(size.Col), int(size.Row)
}

// Become replaces this process with a program. It returns only with an error.
func Become(args, env []string) error { return syscall.Exec(args[0], args, env) }

// Follow calls resized whenever this process's own terminal changes size.
func Follow(resized func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGWINCH)
	go func() {
		for range signals {
			resized()
		}
	}()
}
