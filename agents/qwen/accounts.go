package qwen

import "skerry/core/adapter"

// Accounts implements [adapter.AccountHolder]. A transcript's path does not tell the account, because another variable
// can move the transcripts.
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "QWEN_HOME", Usual: ".qwen"}
}
