// Package windsurf is the adapter for Devin, and for Windsurf's Cascade agent, which Devin replaced. The adapter
// follows their documentation, and has not been run against them.
package windsurf

import (
	"skerry/agents/internal/program"
	"skerry/core"
)

// Agent is the adapter for Devin and Cascade.
type Agent struct{ program.Starter }

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "windsurf", Label: "Devin", Badge: "De"},
			Name:         "devin",
			HeadlessArgs: []string{"-p", "--print"},
		},
		TaskFlag:   "--",
		ResumeFlag: "--resume",
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{Sessions: true, Steps: true, Edits: true, Waiting: true, Approvals: core.ApprovalsOn}
}
