package copilot

import (
	"path/filepath"

	"skerry/core"
	"skerry/core/adapter"
)

// OwnFolders implements [adapter.OwnFolderLister]. Copilot keeps each session's plan with the session's state.
func (Agent) OwnFolders(host adapter.Host, _ core.Facts) []string {
	return []string{filepath.Join(configFolder(host), "session-state")}
}
