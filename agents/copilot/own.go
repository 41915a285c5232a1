package copilot

import (
	"path/filepath"

	"skerry/core"
)

// OwnFolders implements [core.OwnFolderLister]: each session's plan is with its state.
func (Agent) OwnFolders(host core.Host, _ core.Facts) []string {
	account := folder(host)
	return []string{filepath.Join(account, "session-state")}
}
