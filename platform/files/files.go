// Package files reads and replaces files that other programs use too.
package files

import (
	"bytes"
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

// Read returns the content of a regular file of at most limit bytes. It never waits on a pipe or device.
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

// Open opens a regular file for reading, and returns its size.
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

// Replace replaces a file's content atomically. It writes through links. A file that exists keeps its
// mode, and a new file gets mode.
func Replace(path string, data []byte, mode fs.FileMode) error {
	return replace(path, data, mode, os.Rename)
}

// ErrChanged means that another program wrote to a file first.
var ErrChanged = errors.New("file has changed")

// ReplaceIf is [Replace] for a file that another program writes without a shared lock. It fails with
// [ErrChanged] unless expected reports true for the file that is being replaced.
func ReplaceIf(path string, data []byte, mode fs.FileMode, expected func(path string) bool) error {
	return replace(path, data, mode, func(fresh, target string) error { return moveIf(fresh, target, expected) })
}

// moveIf moves fresh to target, if the file at target is as expected.
func moveIf(fresh, target string, expected func(path string) bool) error {
	if !expected(target) {
		return ErrChanged
	}
	// After an exchange the old file can be checked again, which catches a write in the instant since the first check.
	if exchange(fresh, target) == nil {
		if expected(fresh) {
			return nil
		}
		if err := os.Rename(fresh, target); err != nil { // puts the other program's file back
			return err
		}
		return ErrChanged
	}
	// The exchange failed, because target does not exist or the file system cannot exchange. Unlike a
	// rename, a hard link spares a file that has just been created.
	if os.Link(fresh, target) == nil {
		return nil
	}
	if !expected(target) {
		return ErrChanged
	}
	return os.Rename(fresh, target)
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

// Put atomically puts a file with exactly this mode in place of whatever is at path, even a link.
func Put(path string, data []byte, mode fs.FileMode) error { return put(path, data, mode, os.Rename) }

// put writes a temporary file beside path, and calls move to put that file in place.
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

// Link atomically puts a symbolic link in place of whatever is at path.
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

// CutBOM separates a UTF-8 byte order mark, if there is one, from the text.
func CutBOM(data []byte) (mark, text []byte) {
	text = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	n := len(data) - len(text)
	return data[:n:n], text
}

// LineEnding returns the line ending that text uses.
func LineEnding(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
