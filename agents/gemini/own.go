package gemini

import (
	"path/filepath"

	"skerry/core"
	"skerry/core/adapter"
)

// OwnFolders implements [adapter.OwnFolderLister]: its plans are among its temporary files.
func (Agent) OwnFolders(host adapter.Host, _ core.Facts) []string {
	account := configFolder(host)
	return []string{filepath.Join(account, "tmp")}
}
