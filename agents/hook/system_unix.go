//go:build unix

package hook

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"skerry/platform/paths"
)

// Read polls before it reads, because making standard input non-blocking would also change it for every process that
// shares it. Polling also avoids Go's timers, which are slow to start.
func (t *timedFile) Read(p []byte) (int, error) {
	if err := t.await(unix.POLLIN); err != nil {
		return 0, err
	}
	return t.file.Read(p)
}

// Write makes the file non-blocking, so it is only for the hook's own socket.
func (t *timedFile) Write(p []byte) (written int, err error) {
	fd := int(t.file.Fd())
	err = unix.SetNonblock(fd, true)
	for err == nil && written < len(p) {
		var n int
		n, err = unix.Write(fd, p[written:])
		written += max(n, 0)
		if errors.Is(err, unix.EAGAIN) {
			err = t.await(unix.POLLOUT)
		}
	}
	return written, err
}

// await waits until the file is ready for a poll event, or until the deadline.
func (t *timedFile) await(event int16) error {
	for {
		left := time.Until(t.deadline)
		if left <= 0 {
			return os.ErrDeadlineExceeded
		}
		polled := []unix.PollFd{{Fd: int32(t.file.Fd()), Events: event}}
		ready, err := unix.Poll(polled, int(left.Milliseconds())+1)
		if ready > 0 {
			return nil
		}
		if err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// mcpServer returns the path of the MCP server, which is beside the hook.
func mcpServer(hook string) (string, error) {
	return filepath.Join(filepath.Dir(hook), paths.MCPFile), nil
}

// watchParent returns a function that reports whether the hook's parent process has ended.
func watchParent() (gone func() bool) {
	parent := os.Getppid()
	return func() bool { return os.Getppid() != parent }
}
