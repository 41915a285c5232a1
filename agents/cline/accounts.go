package cline

import "skerry/core/adapter"

// Accounts implements [adapter.AccountHolder].
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "CLINE_DIR", Usual: ".cline"}
}
