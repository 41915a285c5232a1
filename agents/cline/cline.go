// Package cline is the adapter for Cline, in its terminal and in VS Code. The support for the extension follows Cline's
// source, and has not been run.
package cline

import (
	"skerry/agents/internal/plugin"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/platform/lazy"
)

// Agent is the adapter for Cline.
type Agent struct {
	program.Starter
	plugin.Channel
}

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:        core.Identity{Name: "cline", Label: "Cline", Badge: "Cl"},
			Name:        "cline",
			PathPattern: lazy.Regexp(`/\.cline$`),
		},
		FirstArgs:  []string{"--tui"},
		TaskFlag:   "--",
		ModelFlag:  "--model",
		ResumeFlag: "--id",
		Modes: []program.Mode{
			{Name: "default", Args: []string{"--auto-approve", "false"}},
			{Name: "plan", Args: []string{"--plan"}},
			{Name: "bypassPermissions", Args: []string{"--auto-approve", "true"}},
		},
		// Under Cline's daemon, the session would not belong to this terminal.
		Env: []string{"CLINE_SESSION_BACKEND_MODE=local"},
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{
		Tested:    "3.0.65",
		Sessions:  true,
		Steps:     true,
		Edits:     true,
		Tokens:    true,
		Approvals: core.ApprovalsOptional,
	}
}
