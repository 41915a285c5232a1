// Package files reads and replaces files that other programs use too.
package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// ErrTooLarge means that a file is past the limit given to [Read].
var ErrTooLarge = errors.New("file is too large")

// The system follows no path past these.
const (
	maxLinks = 40
	maxPath  = 4096
)

// Read gives a regular file of at most limit bytes. It never waits on a pipe or device.
func Read(path string, limit int64) ([]byte, error) {
	file, size, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit {
		return nil, fmt.Errorf("%w (over %d MB)", ErrTooLarge, limit>>20)
	}
	return io.ReadAll(io.LimitReader(file, limit))
}

// Open opens a regular file for reading and gives its size.
func Open(path string) (*os.File, int64, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// Replace swaps in new content all at once. It writes through links, and a
// file that exists keeps its mode; a new one gets mode.
func Replace(path string, data []byte, mode fs.FileMode) error {
	target := Resolve(path)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(target, data, mode, renameio.WithTempDir(filepath.Dir(target)))
}

// Resolve follows the links in path, also where its end does not exist yet.
func Resolve(path string) string {
	links := maxLinks
	return resolve(path, &links)
}

func resolve(path string, linksLeft *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || len(path) > maxPath {
		return cmp.Or(resolved, path)
	}
	// Split keeps "..", which Dir would fold away before links are followed.
	dir, name := filepath.Split(path)
	if len(dir) > 1 {
		dir = resolve(dir[:len(dir)-1], linksLeft)
	}
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	if err != nil || *linksLeft == 0 {
		return path
	}
	*linksLeft--
	return resolve(Under(dir, target), linksLeft)
}

// Under makes path absolute from dir and, unlike filepath.Join, leaves ".." for the system to follow.
func Under(dir, path string) string {
	if filepath.IsAbs(path) || dir == "" {
		return path
	}
	return dir + string(filepath.Separator) + path
}

// CutMark separates a UTF-8 byte order mark, if there is one, from the text.
func CutMark(data []byte) (mark, text []byte) {
	text = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	n := len(data) - len(text)
	return data[:n:n], text
}

// LineEnding gives the line ending that text uses.
func LineEnding(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
