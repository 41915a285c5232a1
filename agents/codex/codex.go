// Package codex is the adapter for OpenAI's Codex.
package codex

import "skerry/core"

// Agent is the adapter for Codex.
type Agent struct{}

// Identity implements [adapter.Agent].
func (Agent) Identity() core.Identity {
	return core.Identity{Name: "codex", Label: "Codex", Badge: "CX"}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{
		Tested:    "0.169.0",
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
