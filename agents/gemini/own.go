package gemini

import (
	"path/filepath"

	"skerry/core"
)

// OwnFolders implements [core.OwnFolderLister]: its plans are among its temporary files.
func (Agent) OwnFolders(host core.Host, _ core.Facts) []string {
	account := folder(host)
	return []string{filepath.Join(account, "tmp")}
}
