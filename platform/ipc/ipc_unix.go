//go:build unix

package ipc

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// maxPath is the shortest limit on a socket's path among the systems we run on.
const maxPath = 103

// Dial connects to the socket at path. Reads and writes block their thread,
// which is quickest for a program that makes one call and leaves.
func Dial(path string) (*os.File, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	conn := os.NewFile(uintptr(fd), path)
	err = WithShortPath(path, func(short string) error {
		return connect(fd, short)
	})
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// connect waits at most busyTime for a frozen Skerry, whose queue of connections may be full.
func connect(fd int, path string) error {
	timeout := syscall.NsecToTimeval(int64(busyTime))
	if err := syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &timeout); err != nil {
		return err
	}
	for {
		err := syscall.Connect(fd, &syscall.SockaddrUnix{Name: path})
		if !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// WithShortPath calls use with a name for path that fits a socket address. A
// long path is reached through a temporary link, so the socket itself always
// stays inside its owner's private folder.
func WithShortPath(path string, use func(short string) error) error {
	if len(path) <= maxPath {
		return use(path)
	}
	dir, err := os.MkdirTemp("/tmp", "skerry")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	link := filepath.Join(dir, "d")
	if err := os.Symlink(filepath.Dir(path), link); err != nil {
		return err
	}
	return use(filepath.Join(link, filepath.Base(path)))
}
