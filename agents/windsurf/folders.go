package windsurf

import (
	"path/filepath"

	"skerry/agents/internal/program"
	"skerry/core/adapter"
)

func configFolder(host adapter.Host) string {
	if host.System() == "windows" {
		return filepath.Join(program.AppData(host), "devin")
	}
	return program.FolderPath(host, "XDG_CONFIG_HOME", ".config", "devin")
}

func cascadeFolder(host adapter.Host) string {
	return filepath.Join(host.UserHome, ".codeium", "windsurf")
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	return []string{configFolder(host), cascadeFolder(host), ".devin", ".windsurf"}
}
