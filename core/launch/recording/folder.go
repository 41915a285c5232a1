package recording

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

// MaxTotal is the most bytes that all recordings may take together.
const MaxTotal = 1 << 30

const readAtOnce = 512 << 10

// List returns the recordings whose names start with one of prefixes, oldest first.
func List(folder string, prefixes ...string) []core.Recording {
	found := []core.Recording{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		wanted := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		if !wanted || !strings.HasSuffix(name, extension) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			found = append(found, core.Recording{Name: name, At: info.ModTime(), Size: info.Size()})
		}
	}
	slices.SortStableFunc(found, func(a, b core.Recording) int { return a.At.Compare(b.At) })
	return found
}

// Prune removes the recordings from before a time, and the oldest of the others until the rest fit in total bytes.
func Prune(folder string, before time.Time, total int64) {
	for _, r := range slices.Backward(List(folder, "")) {
		total -= r.Size
		if total < 0 || r.At.Before(before) {
			_ = os.Remove(filepath.Join(folder, r.Name)) // the next call tries again
		}
	}
}

// Erase removes all recordings. Each is emptied first, since a running terminal keeps its file open.
func Erase(folder string) (err error) {
	for _, r := range List(folder, "") {
		err = errors.Join(err, os.Truncate(filepath.Join(folder, r.Name), 0))
		_ = os.Remove(filepath.Join(folder, r.Name)) // Windows refuses to remove an open file
	}
	return err
}

// Read answers [core.RecordingPart].
func Read(folder string, q core.RecordingPart) ([]byte, error) {
	file, _, err := files.Open(filepath.Join(folder, filepath.Base(q.Name)))
	if err != nil {
		return nil, core.NewMessage("replay.gone")
	}
	defer file.Close()
	return io.ReadAll(io.NewSectionReader(file, max(q.Offset, 0), readAtOnce))
}
