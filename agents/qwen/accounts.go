package qwen

import "skerry/core"

// Accounts implements [core.AccountHolder]. Another variable can move its transcripts alone.
func (Agent) Accounts() core.Accounts {
	return core.Accounts{Variable: "QWEN_HOME", Usual: ".qwen"}
}
