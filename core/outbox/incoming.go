package outbox

import (
	"cmp"
	"context"
	"errors"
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

// incoming holds the files that other devices have sent, until they are given to a session.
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

func (in *incoming) add(_ context.Context, a core.Upload) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	size := int64(len(a.Data))
	in.makeRoom(a.ID, size)
	f := in.files[a.ID]
	if name := strings.TrimLeft(
		strings.NewReplacer("/", "_", `\`, "_", "\x00", "_").Replace(core.Clip(a.Name, 200)),
		".",
	); f == nil &&
		a.Offset == 0 {
		f = &incomingFile{path: filepath.Join(in.folder, core.NewID(), cmp.Or(name, "file")), at: time.Now()}
		in.files[a.ID] = f
		time.AfterFunc(incomingTime, func() { in.expire(a.ID) })
	}
	if f == nil || a.Offset != f.size || f.size+size > core.MaxUpload {
		return core.NewMessage("fleet.notUploaded", "File", core.Headline(a.Name), "Limit", core.MaxUpload>>20)
	}
	var file *os.File
	err := os.MkdirAll(filepath.Dir(f.path), 0o700)
	if err == nil {
		file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	if err == nil {
		_, err = file.Write(a.Data)
		err = errors.Join(err, file.Close())
	}
	f.size += size
	if err != nil {
		in.drop(a.ID)
		return core.NewMessage("file.unwritable", "File", f.path, "Cause", err)
	}
	return nil
}

// makeRoom gives up the oldest others, which have long been copied. It needs the lock.
func (in *incoming) makeRoom(growing string, by int64) {
	for {
		total, oldest := by, ""
		for id, f := range in.files {
			total += f.size
			if id != growing && (oldest == "" || f.at.Before(in.files[oldest].at)) {
				oldest = id
			}
		}
		if oldest == "" || total <= maxIncomingBytes && len(in.files) < maxIncomingFiles {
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

// drop needs the lock.
func (in *incoming) drop(id string) {
	if f := in.files[id]; f != nil {
		_ = os.RemoveAll(filepath.Dir(f.path)) // or it goes at the next start
		delete(in.files, id)
	}
}

func (in *incoming) path(_ context.Context, q core.Uploaded) (string, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if f := in.files[q.ID]; f != nil {
		return f.path, nil
	}
	return "", core.NewMessage("talk.noFile", "File", core.Headline(q.ID))
}
