package cursor

import (
	"path/filepath"

	"skerry/core"
)

// OwnFolders implements [core.OwnFolderLister]: its plans.
func (Agent) OwnFolders(host core.Host, _ core.Facts) []string {
	account := folder(host)
	return []string{filepath.Join(account, "plans")}
}
