package cline

import "skerry/core"

// Accounts implements [core.AccountHolder].
func (Agent) Accounts() core.Accounts {
	return core.Accounts{Variable: "CLINE_DIR", Usual: ".cline"}
}
