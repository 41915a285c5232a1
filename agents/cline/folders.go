package cline

import (
	"path/filepath"

	"skerry/agents/internal/program"
	"skerry/core/adapter"
)

func configFolder(host adapter.Host) string { return program.FolderPath(host, "CLINE_DIR", ".cline") }

func extensionHooks(host adapter.Host) string {
	return filepath.Join(host.UserHome, "Documents", "Cline", "Hooks")
}

// Accounts implements [adapter.AccountHolder].
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "CLINE_DIR", Usual: ".cline"}
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	folder := configFolder(host)
	return []string{
		filepath.Join(folder, "plugins"),
		filepath.Join(folder, "hooks"),
		filepath.Join(folder, "data", "settings"),
		extensionHooks(host),
		".clinerules",
	}
}
