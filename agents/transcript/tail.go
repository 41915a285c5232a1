// Package transcript follows the JSON Lines files that agents write as they work.
package transcript

import (
	"bytes"
	"iter"
	"slices"
	"time"

	"skerry/agents/payload"
	"skerry/platform/files"
)

// window is the most that is read at once. The latest records say how things stand.
const window = 1 << 20

// A Tail reads a file from where it left off.
type Tail struct {
	Path   string
	offset int64
}

// Next gives the new records whose line holds one of markers, each with its
// timestamp. A half-written line waits for the next call; a broken one is skipped.
func (t *Tail) Next(markers ...string) iter.Seq2[time.Time, payload.Fields] {
	return func(yield func(time.Time, payload.Fields) bool) {
		for line := range bytes.Lines(t.newLines()) {
			if !slices.ContainsFunc(markers, func(marker string) bool { return bytes.Contains(line, []byte(marker)) }) {
				continue
			}
			record, _ := payload.Parse(line)
			if at, err := time.Parse(time.RFC3339Nano, record.Text("timestamp")); err == nil && !yield(at, record) {
				return
			}
		}
	}
}

func (t *Tail) newLines() []byte {
	file, size, err := files.Open(t.Path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if size < t.offset {
		t.offset = 0 // it was written anew
	}
	t.offset = max(t.offset, size-window)
	data := make([]byte, size-t.offset)
	n, _ := file.ReadAt(data, t.offset)
	whole := bytes.LastIndexByte(data[:n], '\n') + 1
	if whole == 0 && n == window {
		t.offset = size // one line too long to be of use
	}
	t.offset += int64(whole)
	return data[:whole]
}
