package codex

import "skerry/core/adapter"

// Accounts implements [adapter.AccountHolder].
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "CODEX_HOME", Usual: ".codex", Transcripts: "sessions/*/*/*/*.jsonl"}
}
