package gemini

import (
	"path/filepath"

	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
)

func configFolder(host adapter.Host) string {
	return program.FolderPath(host, "GEMINI_CLI_HOME", "", ".gemini")
}

// Accounts implements [adapter.AccountHolder]. The variable names the folder that holds ".gemini".
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "GEMINI_CLI_HOME", Transcripts: ".gemini/tmp/*/chats/*"}
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host), ".gemini"} }

// OwnFolders implements [adapter.OwnFolderLister]. Gemini CLI keeps its plans among its temporary files.
func (Agent) OwnFolders(host adapter.Host, _ core.Facts) []string {
	return []string{filepath.Join(configFolder(host), "tmp")}
}
