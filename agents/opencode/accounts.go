package opencode

import (
	"skerry/core/adapter"
)

// Accounts implements [adapter.AccountHolder]. Its login and its sessions are data, not settings.
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "XDG_DATA_HOME", Usual: ".local/share"}
}
