package setup

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
	"skerry/platform/paths"
)

// backUp keeps a dated copy of a settings file, and returns the copy's path. The copy goes in Skerry's folder:
// settings can hold keys, and beside the file a copy could end up in a dotfiles repository.
func (s Setup) backUp(agent, path string, c content) (string, error) {
	if !c.Exists {
		return "", nil
	}
	name := agent + "-" + time.Now().Format("2006-01-02-150405.000000") + "-" + filepath.Base(path)
	backup := filepath.Join(s.Home.Backups(), name)
	return backup, files.Replace(backup, c.Data, 0o600)
}

// A receipt says how to undo a patch exactly.
type receipt struct {
	File string `json:"file,omitempty"`
	// Backup is the copy of the file from before the patch. It is empty if there was no file.
	Backup string `json:"backup"`
	// Digest is that of the file as the patch left it.
	Digest string `json:"digest"`
	// MadeFolder says that the file's folder had to be made, and MadeAbove counts the folders made above that one.
	MadeFolder bool `json:"made_folder,omitempty"`
	MadeAbove  int  `json:"made_above,omitempty"`
}

const receiptPrefix = "receipt-"

// folders returns how many folders were made for the file.
func (r receipt) folders() int {
	if !r.MadeFolder {
		return 0
	}
	return 1 + r.MadeAbove
}

func digest(c content) string { return core.Digest(string(c.Data)) }

func (s Setup) receiptPath(st step) string {
	name := receiptPrefix + core.Digest(st.File, st.purpose)[:16] + ".json"
	return filepath.Join(s.Home.Backups(), name)
}

// saveReceipt only logs a failure. Without a receipt, reverting edits Skerry's entries out of the file instead.
func (s Setup) saveReceipt(st step, r receipt) {
	data, _ := json.Marshal(r)
	if err := files.Replace(s.receiptPath(st), data, 0o600); err != nil {
		slog.Warn("cannot keep a receipt", "error", err)
	}
}

// receiptFor returns a step's receipt, or the zero receipt if it has none.
func (s Setup) receiptFor(st step) receipt { return readReceipt(s.receiptPath(st)) }

func readReceipt(path string) receipt {
	data, err := os.ReadFile(path)
	if err != nil {
		return receipt{}
	}
	var r receipt
	if err := json.Unmarshal(data, &r); err != nil {
		return receipt{}
	}
	return r
}

// StillConnected returns a settings file that was connected and still names the hook, but is not where the agents'
// settings are looked for now, or "". An environment variable that is no longer set may have led to such a file.
func (s Setup) StillConnected() string {
	entries, _ := os.ReadDir(s.Home.Backups())
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), receiptPrefix) {
			continue
		}
		r := readReceipt(filepath.Join(s.Home.Backups(), entry.Name()))
		current, _ := readSettings(r.File)
		if bytes.Contains(current.Data, []byte(paths.HookName)) && !s.isUsualPlace(r.File) {
			return r.File
		}
	}
	return ""
}

// isUsualPlace reports whether a file is where the agents' settings are looked for now.
// A mention of the hook that is left there after disconnecting is the user's own.
func (s Setup) isUsualPlace(file string) bool {
	return slices.ContainsFunc(s.Machine().Settings, func(own string) bool { return files.Within(file, own) })
}

// dropReceipt removes a step's receipt, and the folders that were made for its file if they are empty.
func (s Setup) dropReceipt(st step) {
	dir := filepath.Dir(st.File)
	for range s.receiptFor(st).folders() {
		_ = os.Remove(dir) // This fails for a folder that is not empty.
		dir = filepath.Dir(dir)
	}
	_ = os.Remove(s.receiptPath(st))
}

// original returns the file as it was before a step's patch, if now is exactly what the patch made of it.
func (s Setup) original(st step, now content) (content, bool) {
	r := s.receiptFor(st)
	if r.Digest != digest(now) {
		return content{}, false
	}
	if r.Backup == "" {
		return content{}, true
	}
	data, err := os.ReadFile(r.Backup)
	return content{Exists: true, Data: data}, err == nil
}
