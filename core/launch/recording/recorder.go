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

// partSize is where a new file is begun, which keeps seeking in one quick.
const partSize = 8 << 20

const extension = ".cast"

// A Recorder writes one terminal's output. It never fails, since its program must not be held up by a full disk.
type Recorder struct {
	Folder, ID string
	Size       func() core.Size

	file    *os.File
	started time.Time
	size    core.Size
	written int
	part    int
	partial []byte // the start of a letter
}

// Write implements [io.Writer].
func (r *Recorder) Write(output []byte) (int, error) {
	text := append(r.partial, output...) //nolint:gocritic // partial is replaced below
	end := len(text)
	for start := end - 1; start >= max(end-utf8.UTFMax+1, 0); start-- {
		if utf8.RuneStart(text[start]) && !utf8.FullRune(text[start:]) {
			end = start
		}
	}
	r.partial = append([]byte(nil), text[end:]...)
	if end == 0 {
		return len(output), nil
	}
	size := r.Size()
	if size.Columns == 0 {
		size = r.size
	}
	// One that has been pruned while it was quiet starts afresh.
	if _, gone := os.Stat(r.path()); r.file == nil || gone != nil || r.written > partSize {
		r.startFile(size.Bounded())
	} else if size != r.size {
		r.size = size
		r.writeEvent("r", fmt.Sprintf("%dx%d", size.Columns, size.Rows))
	}
	r.writeEvent("o", string(text[:end]))
	return len(output), nil
}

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
	Prune(r.Folder, time.Time{}, MaxTotal-partSize) // also while Skerry is closed
	r.file, _ = os.OpenFile(r.path(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	r.writeLine(map[string]any{"version": 2, "width": size.Columns, "height": size.Rows, "timestamp": r.started.Unix()})
}

func (r *Recorder) writeEvent(kind, data string) {
	r.writeLine([]any{json.Number(fmt.Sprintf("%.3f", time.Since(r.started).Seconds())), kind, data})
}

func (r *Recorder) writeLine(value any) {
	data, _ := json.Marshal(value)
	n, _ := r.file.Write(append(data, '\n'))
	r.written += n
}

// Close ends the present file.
func (r *Recorder) Close() { _ = r.file.Close() }
