//go:build unix

package hook

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"skerry/platform/paths"

	"golang.org/x/sys/unix"
)

// stdinUntil is standard input with a deadline. It polls, because making the
// descriptor non-blocking would also change it for whoever shares it.
type stdinUntil time.Time

func (deadline stdinUntil) Read(p []byte) (int, error) {
	for {
		left := time.Until(time.Time(deadline))
		if left <= 0 {
			return 0, os.ErrDeadlineExceeded
		}
		ready, err := unix.Poll([]unix.PollFd{{Events: unix.POLLIN}}, int(left.Milliseconds())+1)
		if ready > 0 {
			return os.Stdin.Read(p)
		}
		if err != nil && !errors.Is(err, unix.EINTR) {
			return 0, err
		}
	}
}

// mcpServer gives the path of the MCP server, which is beside the hook.
func mcpServer(hook string) (string, error) {
	return filepath.Join(filepath.Dir(hook), paths.MCPFile), nil
}

func watchParent() (gone func() bool) {
	parent := os.Getppid()
	return func() bool { return os.Getppid() != parent }
}
