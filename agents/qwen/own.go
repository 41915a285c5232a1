package qwen

import (
	"path/filepath"

	"skerry/core"
	"skerry/core/adapter"
)

// OwnFolders implements [adapter.OwnFolderLister]: its plans, its notes on each project and its temporary files.
func (Agent) OwnFolders(host adapter.Host, _ core.Facts) []string {
	account := configFolder(host)
	return []string{filepath.Join(account, "plans"), filepath.Join(account, "projects"), filepath.Join(account, "tmp")}
}
