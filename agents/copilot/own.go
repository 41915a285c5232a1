package copilot

import (
	"path/filepath"

	"skerry/core"
	"skerry/core/adapter"
)

// OwnFolders implements [adapter.OwnFolderLister]: each session's plan is with its state.
func (Agent) OwnFolders(host adapter.Host, _ core.Facts) []string {
	account := configFolder(host)
	return []string{filepath.Join(account, "session-state")}
}
