package qwen

import (
	"path/filepath"

	"skerry/core"
	"skerry/core/adapter"
)

// OwnFolders implements [adapter.OwnFolderLister]. Qwen Code keeps plans, notes on each project, and temporary files.
func (Agent) OwnFolders(host adapter.Host, _ core.Facts) []string {
	account := configFolder(host)
	return []string{filepath.Join(account, "plans"), filepath.Join(account, "projects"), filepath.Join(account, "tmp")}
}
