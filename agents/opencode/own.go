package opencode

import (
	"path/filepath"

	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
)

// OwnFolders implements [adapter.OwnFolderLister]. OpenCode keeps plans in the project if that is a repository, and
// otherwise in its data folder.
func (Agent) OwnFolders(host adapter.Host, session core.Facts) []string {
	data := program.FolderPath(host, "XDG_DATA_HOME", ".local/share", "opencode")
	return []string{filepath.Join(data, "plans"), filepath.Join(session.Root, ".opencode", "plans")}
}
