package fleet

import (
	"context"
	"os"
	"path/filepath"

	"skerry/core"
	"skerry/platform/files"
)

// prepare copies the files that an action names to its machine, and notes the ids that will be asked about.
func (m *machine) prepare(ctx context.Context, action core.Action) (_ core.Action, err error) {
	switch a := action.(type) {
	case core.SendFiles:
		a.Paths, err = m.uploadAll(ctx, a.Paths)
		return a, err
	case core.Launch:
		m.rememberID(m, a.Ticket)
		a.Images, err = m.uploadAll(ctx, a.Images)
		return a, err
	case core.HandOff:
		m.rememberID(m, a.Ticket)
	}
	return action, nil
}

func (m *machine) uploadAll(ctx context.Context, paths []string) (there []string, err error) {
	there = make([]string, len(paths))
	for i := 0; err == nil && i < len(paths); i++ {
		there[i], err = m.upload(ctx, paths[i])
	}
	return there, err
}

func (m *machine) upload(ctx context.Context, path string) (there string, err error) {
	read := m.ReadFile
	if read == nil {
		read = readFile
	}
	data, err := read(path)
	if err != nil {
		return "", err
	}
	id := core.NewID()
	for at := 0; at == 0 || at < len(data); at += core.UploadChunk {
		part := core.Upload{
			ID:     id,
			Name:   filepath.Base(path),
			Offset: int64(at),
			Data:   data[at:min(at+core.UploadChunk, len(data))],
		}
		if err := m.send(ctx, core.Command{ID: core.NewID(), Action: part}); err != nil {
			return "", err
		}
	}
	err = m.ask(ctx, core.Uploaded{ID: id}, &there)
	return there, err
}

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (info.IsDir() || info.Size() > core.MaxUpload) {
		return nil, core.NewMessage("fleet.notUploaded", "File", path, "Limit", core.MaxUpload>>20)
	}
	data, err := files.Read(path, core.MaxUpload)
	if err != nil {
		return nil, core.NewMessage("file.unreadable", "File", path, "Cause", err)
	}
	return data, nil
}
