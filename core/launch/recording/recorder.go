// Package recording keeps terminals' output in the asciicast v2 format.
package recording

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"skerry/core"
)

// partSize is the size at which a new file is started, so that seeking in a file stays quick.
const partSize = 8 << 20

const extension = ".cast"

// A Recorder writes one terminal's output to files.
// It never returns an error, since a full disk must not hold up the terminal's program.
type Recorder struct {
	Folder, ID string
	Size       func() core.Size

	file    *os.File
	started time.Time
	size    core.Size
	written int
	part    int
	partial []byte // the first bytes of a character whose rest has not arrived
}

// Write implements [io.Writer].
func (r *Recorder) Write(output []byte) (int, error) {
	text := append(r.partial, output...) //nolint:gocritic // partial is replaced below
	end := wholeCharacters(text)
	r.partial = append([]byte(nil), text[end:]...)
	if end == 0 {
		return len(output), nil
	}
	size := r.Size()
	if size.Columns == 0 {
		size = r.size
	}
	// The file may have been pruned while the terminal was quiet.
	_, statErr := os.Stat(r.path())
	if r.file == nil || statErr != nil || r.written > partSize {
		r.startFile(size.Bounded())
	} else if size != r.size {
		r.size = size
		r.writeEvent("r", fmt.Sprintf("%dx%d", size.Columns, size.Rows))
	}
	r.writeEvent("o", string(text[:end]))
	return len(output), nil
}

// wholeCharacters returns the length of text without any incomplete UTF-8 character at its end.
func wholeCharacters(text []byte) int {
	end := len(text)
	for start := end - 1; start >= max(end-utf8.UTFMax+1, 0); start-- {
		if utf8.RuneStart(text[start]) && !utf8.FullRune(text[start:]) {
			end = start
		}
	}
	return end
}

// path returns the path of the current file.
func (r *Recorder) path() string {
	return filepath.Join(r.Folder, fmt.Sprintf("%s-%06d%s", r.ID, r.part, extension))
}

func (r *Recorder) startFile(size core.Size) {
	r.Close()
	r.part++
	r.started = time.Now()
	r.size = size
	r.written = 0
	_ = os.MkdirAll(r.Folder, 0o700)
	// Pruning here keeps the limit even while Skerry is closed.
	Prune(r.Folder, time.Time{}, MaxTotal-partSize)
	r.file, _ = os.OpenFile(r.path(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	r.writeLine(map[string]any{"version": 2, "width": size.Columns, "height": size.Rows, "timestamp": r.started.Unix()})
}

func (r *Recorder) writeEvent(kind, data string) {
	seconds := fmt.Sprintf("%.3f", time.Since(r.started).Seconds())
	r.writeLine([]any{json.Number(seconds), kind, data})
}

func (r *Recorder) writeLine(value any) {
	data, _ := json.Marshal(value)
	n, _ := r.file.Write(append(data, '\n'))
	r.written += n
}

// Close closes the current file.
func (r *Recorder) Close() { _ = r.file.Close() }
