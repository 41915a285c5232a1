//go:build !js

package files

import (
	"errors"
	"io/fs"
	"os"
)

// Exchange swaps the names of two files atomically. Not every file system can do that.
func Exchange(a, b string) error { return exchange(a, b) }

// MoveIfFree is a rename that fails with [fs.ErrExist] rather than replace anything.
func MoveIfFree(from, to string) error {
	err := renameIfFree(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// Network file systems cannot check and rename in one step.
	if Exists(to) {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

// Ties are what a file would lose if another took its place.
type Ties struct {
	Names        int // the number of the file's hard links
	Owner, Group int // zero on Windows, where a file inherits them from its folder
}
