package amp

import (
	"skerry/agents/internal/program"
	"skerry/core/adapter"
)

func configFolder(host adapter.Host) string {
	return program.FolderPath(host, "XDG_CONFIG_HOME", ".config", "amp")
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host), ".amp"} }
