// Package antigravity is the adapter for Google's Antigravity: its app, its editor and its command agy. The adapter
// follows their documentation, and has not been run against them.
package antigravity

import (
	"skerry/agents/internal/program"
	"skerry/core"
)

// Agent is the adapter for Antigravity.
type Agent struct{ program.Starter }

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "antigravity", Label: "Antigravity", Badge: "Ag"},
			Name:         "agy",
			HeadlessArgs: []string{"-p", "--print"},
		},
		TaskFlag:   "--prompt-interactive=",
		ResumeFlag: "--conversation=",
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{Sessions: true, Steps: true, Edits: true, Approvals: core.ApprovalsGate}
}
