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

// backUp keeps a dated copy in Skerry's folder: settings can hold keys, and
// beside the file a copy could end up in a dotfiles repository.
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
	File       string `json:"file,omitempty"`
	Backup     string `json:"backup"` // empty if there was no file
	Digest     string `json:"digest"` // of the file as the patch left it
	MadeFolder bool   `json:"made_folder,omitempty"`
	MadeAbove  int    `json:"made_above,omitempty"` // further folders
}

func (r receipt) folders() int {
	if !r.MadeFolder {
		return 0
	}
	return 1 + r.MadeAbove
}

func digest(c content) string { return core.Digest(string(c.Data)) }

func (s Setup) receiptPath(st step) string {
	return filepath.Join(s.Home.Backups(), "receipt-"+core.Digest(st.File, st.purpose)[:16]+".json")
}

// saveReceipt may fail: reverting then edits Skerry's entries out instead.
func (s Setup) saveReceipt(st step, r receipt) {
	data, _ := json.Marshal(r)
	if err := files.Replace(s.receiptPath(st), data, 0o600); err != nil {
		slog.Warn("cannot keep a receipt", "error", err)
	}
}

func (s Setup) receiptFor(st step) (r receipt) {
	if data, err := os.ReadFile(s.receiptPath(st)); err != nil || json.Unmarshal(data, &r) != nil {
		return receipt{}
	}
	return r
}

// StillConnected gives a file that was connected and still names the hook, or "". A variable that is not set now may have led to it.
func (s Setup) StillConnected() string {
	entries, _ := os.ReadDir(s.Home.Backups())
	for _, entry := range entries {
		var r receipt
		if data, _ := os.ReadFile(
			filepath.Join(s.Home.Backups(), entry.Name()),
		); strings.HasPrefix(entry.Name(), "receipt-") &&
			json.Unmarshal(data, &r) == nil {
			if now, _ := readSettings(r.File); bytes.Contains(now.Data, []byte(paths.HookName)) && !s.isUsualPlace(r.File) {
				return r.File
			}
		}
	}
	return ""
}

// isUsualPlace reports whether a file is where agents' settings are looked for now. A mention of the hook that is left there is the user's own.
func (s Setup) isUsualPlace(file string) bool {
	return slices.ContainsFunc(s.Machine().Settings, func(own string) bool { return files.Within(file, own) })
}

func (s Setup) dropReceipt(st step) {
	for dir, left := filepath.Dir(st.File), s.receiptFor(st).folders(); left > 0; dir, left = filepath.Dir(dir), left-1 {
		_ = os.Remove(dir) // only if it is empty
	}
	_ = os.Remove(s.receiptPath(st))
}

// original gives the file from before a patch, if now is exactly what the patch made of it.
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
