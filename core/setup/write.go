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

// contentAfter gives a file as a step would leave it. Reverting goes back to the very
// bytes from before, unless someone has edited the file since.
func (s Setup) contentAfter(st step, now content) (content, error) {
	if !st.revert {
		data, err := st.Apply(now.Data)
		return content{Exists: now.Exists || data != nil, Data: data}, err
	}
	if original, ok := s.original(st, now); ok {
		now = original
	}
	data, err := st.Revert(now.Data)
	return content{Exists: now.Exists && (data != nil || !st.Own), Data: data}, err
}

// plan works through steps in memory, and gives a change for each file that they alter.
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

// perform backs a file up and replaces it, as long as it is still what the step was worked out from.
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
		if err := writeSettings(st, before, after); errors.Is(err, files.ErrChanged) {
			continue
		} else if err != nil {
			return "", core.NewMessage("file.unwritable", "File", st.File, "Cause", err)
		}
		if st.revert {
			s.dropReceipt(st)
		} else {
			s.saveReceipt(
				st,
				receipt{File: st.File, Backup: backup, Digest: digest(after), MadeFolder: made > 0, MadeAbove: max(made-1, 0)},
			)
		}
		return backup, nil
	}
	return "", core.NewMessage("setup.keepsChanging", "File", st.File)
}

func missingFolders(path string) (count int) {
	for dir := filepath.Dir(path); !files.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		count++
	}
	return count
}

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
	// Renaming would get past a mode that is there to say "leave this alone".
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return os.ErrPermission
	}
	return files.ReplaceIf(path, after.Data, map[bool]os.FileMode{false: 0o600, true: 0o700}[st.Program], unchanged)
}
