package claudecode

import (
	"cmp"
	"path/filepath"

	"skerry/core"
)

// OwnFolders implements [core.OwnFolderLister]: its plans, and the notes that it keeps beside its transcripts.
func (Agent) OwnFolders(host core.Host, session core.Facts) []string {
	account := cmp.Or(session.Account, filepath.Join(host.UserHome, ".claude"))
	return []string{filepath.Join(account, "plans"), filepath.Join(account, "projects")}
}
