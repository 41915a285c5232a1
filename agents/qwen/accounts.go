package qwen

import (
	"skerry/core/adapter"
)

// Accounts implements [adapter.AccountHolder]. Another variable can move its transcripts alone.
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "QWEN_HOME", Usual: ".qwen"}
}
