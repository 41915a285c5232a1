package opencode

import "skerry/core/adapter"

// Accounts implements [adapter.AccountHolder]. OpenCode keeps its login and its sessions in the data folder, not with
// its settings.
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "XDG_DATA_HOME", Usual: ".local/share"}
}
