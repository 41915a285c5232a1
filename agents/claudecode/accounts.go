package claudecode

import "skerry/core/adapter"

// Accounts implements [adapter.AccountHolder].
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "CLAUDE_CONFIG_DIR", Usual: ".claude", Transcripts: "projects/*/*.jsonl"}
}
