package claudecode

import (
	"cmp"
	"path/filepath"

	"skerry/core"
	"skerry/core/adapter"
)

// OwnFolders implements [adapter.OwnFolderLister]. Claude Code keeps plans, and notes beside its transcripts.
func (Agent) OwnFolders(host adapter.Host, session core.Facts) []string {
	account := cmp.Or(session.Account, filepath.Join(host.UserHome, ".claude"))
	return []string{filepath.Join(account, "plans"), filepath.Join(account, "projects")}
}
