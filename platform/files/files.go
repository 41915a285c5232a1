// Package files reads and replaces files that other programs use too.
package files

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrTooLarge means that a file is past the limit given to [Read].
var ErrTooLarge = errors.New("file is too large")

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
	file, err := os.OpenFile(path, os.O_RDONLY|openNonblocking, 0)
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
	return replace(path, data, mode, os.Rename)
}

// ErrChanged means that another program wrote to a file first.
var ErrChanged = errors.New("file has changed")

// ReplaceIf is [Replace] for a file whose owner shares no lock. It gives [ErrChanged] unless expected holds of the file that is displaced.
func ReplaceIf(path string, data []byte, mode fs.FileMode, expected func(path string) bool) error {
	return replace(path, data, mode, func(fresh, target string) error {
		if !expected(target) {
			return ErrChanged
		}
		// An exchange also catches a write in the instant since. It needs a file there, and a file system that can do it.
		if exchange(fresh, target) != nil {
			switch {
			case os.Link(fresh, target) == nil: // unlike a rename, it spares a file that has just been made
				return nil
			case !expected(target):
				return ErrChanged
			}
			return os.Rename(fresh, target)
		}
		if !expected(fresh) {
			return cmp.Or(os.Rename(fresh, target), ErrChanged)
		}
		return nil
	})
}

func replace(path string, data []byte, mode fs.FileMode, move func(fresh, target string) error) error {
	target := Resolve(path)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(target); err == nil && info.Mode().IsRegular() {
		mode = info.Mode().Perm()
	}
	return put(target, data, mode, move)
}

// Put swaps in a file with exactly this mode, in place of whatever is at path, be that a link.
func Put(path string, data []byte, mode fs.FileMode) error { return put(path, data, mode, os.Rename) }

func put(path string, data []byte, mode fs.FileMode, move func(fresh, target string) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".skerry-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(file.Name())
	_, err = file.Write(data)
	err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close())
	if err != nil {
		return err
	}
	return move(file.Name(), path)
}

// Link swaps in a symbolic link, in place of whatever is at path.
func Link(target, path string) error {
	fresh := filepath.Join(filepath.Dir(path), ".skerry-"+rand.Text())
	if err := os.Symlink(target, fresh); err != nil {
		return err
	}
	defer os.RemoveAll(fresh)
	return os.Rename(fresh, path)
}

// Exists reports whether anything is at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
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
