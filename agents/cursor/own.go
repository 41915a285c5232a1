package cursor

import (
	"path/filepath"

	"skerry/core"
	"skerry/core/adapter"
)

// OwnFolders implements [adapter.OwnFolderLister]. Cursor keeps its plans there.
func (Agent) OwnFolders(host adapter.Host, _ core.Facts) []string {
	return []string{filepath.Join(configFolder(host), "plans")}
}
