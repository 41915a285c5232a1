package opencode

import "skerry/core"

// Accounts implements [core.AccountHolder]. Its login and its sessions are data, not settings.
func (Agent) Accounts() core.Accounts {
	return core.Accounts{Variable: "XDG_DATA_HOME", Usual: ".local/share"}
}
