package gemini

import "skerry/core/adapter"

// Accounts implements [adapter.AccountHolder]. The variable names the folder that holds ".gemini".
func (Agent) Accounts() adapter.Accounts {
	return adapter.Accounts{Variable: "GEMINI_CLI_HOME", Transcripts: ".gemini/tmp/*/chats/*"}
}
