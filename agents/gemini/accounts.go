package gemini

import "skerry/core"

// Accounts implements [core.AccountHolder]. Its variable names the folder that ".gemini" is in.
func (Agent) Accounts() core.Accounts {
	return core.Accounts{Variable: "GEMINI_CLI_HOME", Transcripts: ".gemini/tmp/*/chats/*"}
}
