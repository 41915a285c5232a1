package pi

import (
	"skerry/agents/internal/program"
	"skerry/core/adapter"
)

func configFolder(host adapter.Host) string {
	return program.FolderPath(host, "PI_CODING_AGENT_DIR", ".pi/agent")
}

// Accounts implements [adapter.AccountHolder].
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "PI_CODING_AGENT_DIR", Usual: ".pi/agent"}
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host), ".pi"} }
