package roo

import (
	"path/filepath"

	"skerry/agents/internal/program"
	"skerry/core/adapter"
	"skerry/platform/files"
)

// settingsFiles returns the settings file of each extension that is installed in any editor. If there is none, it
// returns the path that Roo Code would use in VS Code.
func settingsFiles(host adapter.Host) (paths []string, found bool) {
	var all []string
	for _, editor := range program.Editors {
		for _, extension := range []string{"rooveterinaryinc.roo-cline", "zoocodeorganization.zoo-code"} {
			folder := filepath.Join(program.AppData(host), editor, "User", "globalStorage", extension)
			path := filepath.Join(folder, "settings", "mcp_settings.json")
			all = append(all, path)
			if files.Exists(folder) {
				paths = append(paths, path)
			}
		}
	}
	if paths == nil {
		return all[:1], false
	}
	return paths, true
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	paths, _ := settingsFiles(host)
	return append(paths, ".roo")
}
