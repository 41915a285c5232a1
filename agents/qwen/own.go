package qwen

import (
	"path/filepath"

	"skerry/core"
)

// OwnFolders implements [core.OwnFolderLister]: its plans, its notes on each project and its temporary files.
func (Agent) OwnFolders(host core.Host, _ core.Facts) []string {
	account := folder(host)
	return []string{filepath.Join(account, "plans"), filepath.Join(account, "projects"), filepath.Join(account, "tmp")}
}
