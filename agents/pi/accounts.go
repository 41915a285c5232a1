package pi

import "skerry/core/adapter"

// Accounts implements [adapter.AccountHolder].
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "PI_CODING_AGENT_DIR", Usual: ".pi/agent"}
}
