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

// MaxTotal is the limit on all recordings together.
const MaxTotal = 1 << 30

const readAtOnce = 512 << 10

// List gives the recordings whose names start with one of prefixes, oldest first.
func List(folder string, prefixes ...string) []core.Recording {
	found := []core.Recording{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, extension) ||
			!slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			found = append(found, core.Recording{Name: name, At: info.ModTime(), Size: info.Size()})
		}
	}
	slices.SortStableFunc(found, func(a, b core.Recording) int { return a.At.Compare(b.At) })
	return found
}

// Prune removes the oldest, until the rest are no older than a time and within total bytes.
func Prune(folder string, before time.Time, total int64) {
	for _, r := range slices.Backward(List(folder, "")) {
		total -= r.Size
		if total < 0 || r.At.Before(before) {
			_ = os.Remove(filepath.Join(folder, r.Name)) // it is tried again next time
		}
	}
}

// Erase removes them all. Each is emptied first, since a terminal that runs keeps its file open.
func Erase(folder string) (err error) {
	for _, r := range List(folder, "") {
		err = errors.Join(err, os.Truncate(filepath.Join(folder, r.Name), 0))
		_ = os.Remove(filepath.Join(folder, r.Name)) // which Windows refuses for an open one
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
