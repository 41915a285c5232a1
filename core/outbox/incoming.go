package outbox

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"skerry/core"
)

const (
	incomingTime     = time.Hour
	maxIncomingBytes = 8 * core.MaxUpload
	maxIncomingFiles = 256
)

// incoming holds the files that other devices have uploaded, until they are sent to a session.
type incoming struct {
	folder string
	mu     sync.Mutex
	files  map[string]*incomingFile // by the sender's id
}

type incomingFile struct {
	path string
	size int64
	at   time.Time
}

// add appends one part of an upload to its file. The parts must come in order.
func (in *incoming) add(_ context.Context, upload core.Upload) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	size := int64(len(upload.Data))
	in.makeRoom(upload.ID, size)
	file := in.files[upload.ID]
	if file == nil && upload.Offset == 0 {
		path := filepath.Join(in.folder, core.NewID(), safeFileName(upload.Name))
		file = &incomingFile{path: path, at: time.Now()}
		in.files[upload.ID] = file
		time.AfterFunc(incomingTime, func() { in.expire(upload.ID) })
	}
	if file == nil || upload.Offset != file.size || file.size+size > core.MaxUpload {
		return core.NewMessage("fleet.notUploaded", "File", core.FirstLine(upload.Name), "Limit", core.MaxUpload>>20)
	}
	if err := writeFile(file.path, os.O_APPEND, bytes.NewReader(upload.Data)); err != nil {
		in.drop(upload.ID)
		return core.NewMessage("file.unwritable", "File", file.path, "Cause", err)
	}
	file.size += size
	return nil
}

// safeFileName turns the name that a device chose into one that is not hidden and cannot leave its folder.
func safeFileName(name string) string {
	name = core.Clip(name, 200)
	name = strings.NewReplacer("/", "_", `\`, "_", "\x00", "_").Replace(name)
	name = strings.TrimLeft(name, ".")
	if name == "" {
		return "file"
	}
	return name
}

// makeRoom lets one file grow by removing the oldest of the others, which were copied long ago.
// The caller holds the lock.
func (in *incoming) makeRoom(growing string, by int64) {
	for {
		total := by
		oldest := ""
		for id, file := range in.files {
			total += file.size
			if id != growing && (oldest == "" || file.at.Before(in.files[oldest].at)) {
				oldest = id
			}
		}
		fits := total <= maxIncomingBytes && len(in.files) < maxIncomingFiles
		if oldest == "" || fits {
			return
		}
		in.drop(oldest)
	}
}

func (in *incoming) expire(id string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.drop(id)
}

// drop removes a file and forgets it. The caller holds the lock.
func (in *incoming) drop(id string) {
	if file := in.files[id]; file != nil {
		_ = os.RemoveAll(filepath.Dir(file.path)) // what is left is removed at the next start
		delete(in.files, id)
	}
}

func (in *incoming) path(_ context.Context, q core.Uploaded) (string, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if file := in.files[q.ID]; file != nil {
		return file.path, nil
	}
	return "", core.NewMessage("talk.noFile", "File", core.FirstLine(q.ID))
}
