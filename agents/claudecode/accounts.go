package claudecode

import "skerry/core"

// Accounts implements [core.AccountHolder].
func (Agent) Accounts() core.Accounts {
	return core.Accounts{Variable: "CLAUDE_CONFIG_DIR", Usual: ".claude", Transcripts: "projects/*/*.jsonl"}
}
