package antigravity

import (
	"path/filepath"

	"skerry/core"
	"skerry/core/adapter"
)

func configFolder(host adapter.Host) string { return filepath.Join(host.UserHome, ".gemini", "config") }

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host)} }

// OwnFolders implements [adapter.OwnFolderLister]. The app, the command line and the editor each keep plans and task
// lists.
func (Agent) OwnFolders(host adapter.Host, _ core.Facts) (folders []string) {
	for _, product := range []string{"antigravity", "antigravity-cli", "antigravity-ide"} {
		folders = append(folders, filepath.Join(host.UserHome, ".gemini", product, "brain"))
	}
	return folders
}
