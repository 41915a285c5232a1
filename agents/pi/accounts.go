package pi

import "skerry/core"

// Accounts implements [core.AccountHolder].
func (Agent) Accounts() core.Accounts {
	return core.Accounts{Variable: "PI_CODING_AGENT_DIR", Usual: ".pi/agent"}
}
