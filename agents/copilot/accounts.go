package copilot

import "skerry/core/adapter"

// Accounts implements [adapter.AccountHolder].
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "COPILOT_HOME", Usual: ".copilot", Transcripts: "session-state/*/events.jsonl"}
}
