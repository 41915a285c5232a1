package gemini

import (
	"skerry/core/adapter"
)

// Accounts implements [adapter.AccountHolder]. Its variable names the folder that ".gemini" is in.
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "GEMINI_CLI_HOME", Transcripts: ".gemini/tmp/*/chats/*"}
}
