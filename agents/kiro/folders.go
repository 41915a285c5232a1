package kiro

import (
	"path/filepath"

	"skerry/agents/internal/program"
	"skerry/core/adapter"
)

func configFolder(host adapter.Host) string { return program.FolderPath(host, "KIRO_HOME", ".kiro") }

// Accounts implements [adapter.AccountHolder].
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "KIRO_HOME", Usual: ".kiro"}
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	return []string{
		filepath.Join(configFolder(host), "hooks"),
		filepath.Join(configFolder(host), "settings"),
		filepath.Join(configFolder(host), "agents"),
	}
}
