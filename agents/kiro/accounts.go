package kiro

import "skerry/core"

// Accounts implements [core.AccountHolder].
func (Agent) Accounts() core.Accounts {
	return core.Accounts{Variable: "KIRO_HOME", Usual: ".kiro"}
}
