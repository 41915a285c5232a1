package setup

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"skerry/core"
	"skerry/platform/files"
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

// A receipt says how to undo a connection exactly.
type receipt struct {
	Backup     string `json:"backup"` // empty if there was no file
	Digest     string `json:"digest"` // of the file as connecting left it
	MadeFolder bool   `json:"made_folder,omitempty"`
}

func digest(c content) string { return core.Digest(string(c.Data)) }

func (s Setup) receiptPath(settings string) string {
	return filepath.Join(s.Home.Backups(), "receipt-"+core.Digest(settings)[:16]+".json")
}

// keepReceipt may fail: disconnecting then edits Skerry's entries out instead.
func (s Setup) keepReceipt(settings string, r receipt) {
	data, _ := json.Marshal(r)
	if err := files.Replace(s.receiptPath(settings), data, 0o600); err != nil {
		slog.Warn("cannot keep a receipt", "error", err)
	}
}

func (s Setup) receiptFor(settings string) (r receipt) {
	if data, err := os.ReadFile(s.receiptPath(settings)); err != nil || json.Unmarshal(data, &r) != nil {
		return receipt{}
	}
	return r
}

// original gives the file from before connecting, if now is exactly what connecting made of it.
func (s Setup) original(settings string, now content) (content, bool) {
	r := s.receiptFor(settings)
	if r.Digest != digest(now) {
		return content{}, false
	}
	if r.Backup == "" {
		return content{}, true
	}
	data, err := os.ReadFile(r.Backup)
	return content{Exists: true, Data: data}, err == nil
}
