// Package transcript reads the JSON Lines files that agents write as they work. A [Tail] follows a file for live
// events, and [ReadOn] and [Skim] read a file into the history.
package transcript

import (
	"bytes"
	"iter"
	"slices"
	"time"

	"skerry/agents/internal/payload"
	"skerry/platform/files"
)

// tailWindow is the most bytes that are read at once. Older records can be skipped, because the latest ones give the
// session's state.
const tailWindow = 1 << 20

// markLength is how many bytes are compared to notice that a file has been rewritten.
const markLength = 128

// A Tail reads a file from where it left off.
type Tail struct {
	Path string
	// Whole makes Next read the file from its start, a window at a time. Otherwise Next skips to the last window.
	Whole  bool
	offset int64
	last   []byte // the bytes before the offset
}

// Next returns the new records whose line holds one of markers, each with its
// timestamp. A half-written line waits for the next call; a broken one is skipped.
func (t *Tail) Next(markers ...string) iter.Seq2[time.Time, payload.Fields] {
	return func(yield func(time.Time, payload.Fields) bool) {
		for line := range bytes.Lines(t.newLines()) {
			hasMarker := func(marker string) bool { return bytes.Contains(line, []byte(marker)) }
			if !slices.ContainsFunc(markers, hasMarker) {
				continue
			}
			record, _ := payload.Parse(line)
			at, err := time.Parse(time.RFC3339Nano, record.Text("timestamp"))
			if err != nil {
				continue
			}
			if !yield(at, record) {
				return
			}
		}
	}
}

// newLines returns the complete lines after the offset, and moves the offset past them.
func (t *Tail) newLines() []byte {
	file, size, err := files.Open(t.Path)
	if err != nil {
		return nil
	}
	defer file.Close()
	beforeOffset := make([]byte, len(t.last))
	_, _ = file.ReadAt(beforeOffset, t.offset-int64(len(beforeOffset)))
	rewritten := size < t.offset || !bytes.Equal(beforeOffset, t.last)
	if rewritten {
		t.offset = 0
		t.last = nil
	}
	if !t.Whole && t.offset < size-tailWindow {
		t.offset = size - tailWindow
		t.last = nil
	}
	data := make([]byte, min(size-t.offset, tailWindow))
	n, _ := file.ReadAt(data, t.offset)
	whole := bytes.LastIndexByte(data[:n], '\n') + 1
	if whole == 0 && n == tailWindow {
		t.offset += tailWindow // skips a line that is too long to use
		t.last = nil
	} else if whole > 0 {
		t.last = slices.Clone(data[max(whole-markLength, 0):whole])
	}
	t.offset += int64(whole)
	return data[:whole]
}
