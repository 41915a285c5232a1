// Package kiro is the adapter for Kiro CLI. The adapter follows Kiro's documentation, and has not been run against
// Kiro.
package kiro

import (
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/platform/lazy"
)

// Agent is the adapter for Kiro CLI.
type Agent struct{ program.Starter }

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "kiro-cli", Label: "Kiro CLI", Badge: "Ki"},
			Name:         "kiro-cli",
			PathPattern:  lazy.Regexp(`(^|/)kiro-cli-chat$`),
			HeadlessArgs: []string{"--no-interactive"},
		},
		FirstArgs:  []string{"chat"},
		TaskFlag:   "--",
		ResumeFlag: "--resume-id",
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{Sessions: true, Steps: true, Edits: true, Approvals: core.ApprovalsGate}
}
