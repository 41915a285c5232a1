package copilot

import "skerry/core"

// Accounts implements [core.AccountHolder].
func (Agent) Accounts() core.Accounts {
	return core.Accounts{Variable: "COPILOT_HOME", Usual: ".copilot", Transcripts: "session-state/*/events.jsonl"}
}
