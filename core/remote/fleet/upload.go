package fleet

import (
	"context"
	"os"
	"path/filepath"

	"skerry/core"
	"skerry/platform/files"
)

// prepare copies the files that an action names to the machine, and remembers the tickets that will be asked about.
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

// uploadAll copies files to the machine, and returns their paths there.
func (m *machine) uploadAll(ctx context.Context, paths []string) ([]string, error) {
	remotePaths := make([]string, len(paths))
	for i, path := range paths {
		remotePath, err := m.upload(ctx, path)
		if err != nil {
			return nil, err
		}
		remotePaths[i] = remotePath
	}
	return remotePaths, nil
}

// upload copies a file to the machine in parts, and returns its path there. An empty file is sent as one empty part.
func (m *machine) upload(ctx context.Context, path string) (remotePath string, err error) {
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
	err = m.ask(ctx, core.Uploaded{ID: id}, &remotePath)
	return remotePath, err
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
