// Package claudecode is the adapter for Claude Code, in a terminal and in Claude Desktop.
package claudecode

import "skerry/core"

// Agent is the adapter for Claude Code.
type Agent struct{}

// Identity implements [adapter.Agent].
func (Agent) Identity() core.Identity {
	return core.Identity{Name: "claude-code", Label: "Claude Code", Badge: "CC"}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{
		Tested:    "2.1.328",
		Sessions:  true,
		Steps:     true,
		Edits:     true,
		Plan:      true,
		Tokens:    true,
		Waiting:   true,
		Questions: true,
		Approvals: core.ApprovalsOn,
	}
}
