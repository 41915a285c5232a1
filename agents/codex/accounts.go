package codex

import "skerry/core"

// Accounts implements [core.AccountHolder].
func (Agent) Accounts() core.Accounts {
	return core.Accounts{Variable: "CODEX_HOME", Usual: ".codex", Transcripts: "sessions/*/*/*/*.jsonl"}
}
