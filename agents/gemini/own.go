package gemini

import (
	"path/filepath"

	"skerry/core"
	"skerry/core/adapter"
)

// OwnFolders implements [adapter.OwnFolderLister]. Gemini CLI keeps its plans among its temporary files.
func (Agent) OwnFolders(host adapter.Host, _ core.Facts) []string {
	return []string{filepath.Join(configFolder(host), "tmp")}
}
