package setup

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"skerry/core"
	"skerry/platform/files"
)

// maxAttempts bounds how often an edit starts over because the agent wrote to the file meanwhile.
const maxAttempts = 5

// contentAfter returns a file as a step would leave it. Reverting goes back to the very bytes from before the patch,
// unless someone has edited the file since.
func (s Setup) contentAfter(st step, now content) (content, error) {
	if !st.revert {
		data, err := st.Apply(now.Data)
		return content{Exists: now.Exists || data != nil, Data: data}, err
	}
	if original, ok := s.original(st, now); ok {
		now = original
	}
	data, err := st.Revert(now.Data)
	removesFile := st.Own && data == nil
	return content{Exists: now.Exists && !removesFile, Data: data}, err
}

// plan works through steps in memory, and returns a change for each file that they alter.
func (s Setup) plan(steps []step) ([]core.FileChange, error) {
	var order []string
	before := map[string]content{}
	after := map[string]content{}
	for _, st := range steps {
		var err error
		if _, read := before[st.File]; !read {
			before[st.File], err = readSettings(st.File)
			if err != nil {
				return nil, err
			}
			order = append(order, st.File)
			after[st.File] = before[st.File]
		}
		after[st.File], err = s.contentAfter(st, after[st.File])
		if err != nil {
			return nil, err
		}
	}
	var changes []core.FileChange
	for _, file := range order {
		if !before[file].equal(after[file]) {
			changes = append(changes, changeOf(file, before[file], after[file]))
		}
	}
	return changes, nil
}

// perform carries out one step: it backs the file up, and replaces it. If the file changes meanwhile, it starts over.
// It returns the backup's path, or "" if there was no file or nothing to change.
func (s Setup) perform(agent string, st step) (backup string, err error) {
	if err := os.MkdirAll(s.Home.Backups(), 0o700); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(s.Home.Backups(), "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	for range maxAttempts {
		before, err := readSettings(st.File)
		if err != nil {
			return "", err
		}
		after, err := s.contentAfter(st, before)
		if err != nil || after.equal(before) {
			return "", err
		}
		backup, err = s.backUp(agent, st.File, before)
		if err != nil {
			return "", core.NewMessage("setup.noBackup", "File", st.File, "Cause", err)
		}
		made := max(missingFolders(st.File), s.receiptFor(st).folders())
		err = writeSettings(st, before, after)
		if errors.Is(err, files.ErrChanged) {
			continue
		}
		if err != nil {
			return "", core.NewMessage("file.unwritable", "File", st.File, "Cause", err)
		}
		if st.revert {
			s.dropReceipt(st)
			return backup, nil
		}
		s.saveReceipt(st, receipt{
			File:       st.File,
			Backup:     backup,
			Digest:     digest(after),
			MadeFolder: made > 0,
			MadeAbove:  max(made-1, 0),
		})
		return backup, nil
	}
	return "", core.NewMessage("setup.keepsChanging", "File", st.File)
}

// missingFolders counts the folders that have to be made for a file at path.
func missingFolders(path string) (count int) {
	for dir := filepath.Dir(path); !files.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		count++
	}
	return count
}

// writeSettings replaces or removes a step's file. It returns files.ErrChanged if the file is no longer as before.
func writeSettings(st step, before, after content) error {
	path := st.File
	unchanged := func(path string) bool {
		still, err := readSettings(path)
		return err == nil && still.equal(before)
	}
	if !after.Exists {
		if !unchanged(path) {
			return files.ErrChanged
		}
		return os.Remove(files.Resolve(path))
	}
	// Replacing a file by renaming would get past a read-only mode, which is there to say "leave this alone".
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return os.ErrPermission
	}
	mode := os.FileMode(0o600)
	if st.Program {
		mode = 0o700
	}
	return files.ReplaceIf(path, after.Data, mode, unchanged)
}
