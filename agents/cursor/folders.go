package cursor

import (
	"path/filepath"

	"skerry/core"
	"skerry/core/adapter"
)

func configFolder(host adapter.Host) string { return filepath.Join(host.UserHome, ".cursor") }

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host), ".cursor"} }

// OwnFolders implements [adapter.OwnFolderLister]. Cursor keeps its plans there.
func (Agent) OwnFolders(host adapter.Host, _ core.Facts) []string {
	return []string{filepath.Join(configFolder(host), "plans")}
}
