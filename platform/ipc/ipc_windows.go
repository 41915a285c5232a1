package ipc

import (
	"errors"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/windows"
)

// PipePrefix starts the pipe's name. The rest is random, and is kept in a file at the socket's path.
const PipePrefix = `\\.\pipe\skerry-`

// Dial connects to the pipe that the file at path names. Reads and writes block their thread.
func Dial(path string) (*os.File, error) { return Open(path, 0) }

// Open is [Dial] with flags for CreateFile. Any user can make a pipe of any name, so Open checks that
// the current user owns this pipe.
func Open(path string, flags uint32) (*os.File, error) {
	name, err := os.ReadFile(path)
	if err != nil || !strings.HasPrefix(string(name), PipePrefix) {
		return nil, os.ErrNotExist
	}
	wide, err := windows.UTF16PtrFromString(string(name))
	if err != nil {
		return nil, err
	}
	const access = windows.GENERIC_READ | windows.GENERIC_WRITE
	flags |= windows.SECURITY_SQOS_PRESENT | windows.SECURITY_IDENTIFICATION
	deadline := time.Now().Add(busyTime)
	for {
		pipe, err := windows.CreateFile(wide, access, 0, nil, windows.OPEN_EXISTING, flags, 0)
		switch {
		case errors.Is(err, windows.ERROR_PIPE_BUSY) && time.Now().Before(deadline):
			time.Sleep(time.Millisecond)
		case err != nil:
			return nil, err
		case !isOwn(pipe):
			return nil, errors.Join(os.ErrPermission, windows.CloseHandle(pipe))
		default:
			return os.NewFile(uintptr(pipe), path), nil
		}
	}
}

func isOwn(pipe windows.Handle) bool {
	security, err := windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return false
	}
	owner, _, _ := security.Owner()
	self, err := windows.GetCurrentProcessToken().GetTokenUser()
	return err == nil && owner != nil && owner.Equals(self.User.Sid)
}
