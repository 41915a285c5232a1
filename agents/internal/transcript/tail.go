// Package transcript follows the JSON Lines files that agents write as they work.
package transcript

import (
	"bytes"
	"iter"
	"slices"
	"time"

	"skerry/agents/internal/payload"
	"skerry/platform/files"
)

// tailWindow is the most that is read at once. The latest records say how things stand.
const tailWindow = 1 << 20

const markLength = 128

// A Tail reads a file from where it left off.
type Tail struct {
	Path string
	// Whole has it read all of the file, a part each time, and not just its end.
	Whole  bool
	offset int64
	last   []byte // the bytes before the offset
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
	there := make([]byte, len(t.last))
	_, _ = file.ReadAt(there, t.offset-int64(len(there)))
	if size < t.offset || !bytes.Equal(there, t.last) {
		t.offset = 0
		t.last = nil // it was written anew
	}
	if !t.Whole && t.offset < size-tailWindow {
		t.offset = size - tailWindow
		t.last = nil
	}
	data := make([]byte, min(size-t.offset, tailWindow))
	n, _ := file.ReadAt(data, t.offset)
	whole := bytes.LastIndexByte(data[:n], '\n') + 1
	if whole == 0 && n == tailWindow {
		t.offset = t.offset + tailWindow
		t.last = nil // one line too long to be of use
	} else if whole > 0 {
		t.last = slices.Clone(data[max(whole-markLength, 0):whole])
	}
	t.offset += int64(whole)
	return data[:whole]
}
