package opencode

import (
	"path/filepath"

	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
)

func configFolder(host adapter.Host) string {
	return program.FolderPath(host, "XDG_CONFIG_HOME", ".config", "opencode")
}

// Accounts implements [adapter.AccountHolder]. OpenCode keeps its login and its sessions in the data folder, not with
// its settings.
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "XDG_DATA_HOME", Usual: ".local/share"}
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	return []string{configFolder(host), ".opencode", "opencode.json", "opencode.jsonc"}
}

// OwnFolders implements [adapter.OwnFolderLister]. OpenCode keeps plans in the project if that is a repository, and
// otherwise in its data folder.
func (Agent) OwnFolders(host adapter.Host, session core.Facts) []string {
	data := program.FolderPath(host, "XDG_DATA_HOME", ".local/share", "opencode")
	return []string{filepath.Join(data, "plans"), filepath.Join(session.Root, ".opencode", "plans")}
}
