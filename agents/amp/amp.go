// Package amp is the adapter for Amp. It follows Amp's documentation, and has not been run in a conversation, which
// needs an account.
package amp

import (
	"skerry/agents/internal/plugin"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/platform/lazy"
)

// Agent is the adapter for Amp.
type Agent struct {
	program.Starter
	plugin.Channel
}

// New returns the adapter. It has no task flag, because Amp exits after a task from its command line.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "amp", Label: "Amp", Badge: "Am"},
			Name:         "amp",
			PathPattern:  lazy.Regexp(`/@ampcode/cli[\w-]*/`),
			HeadlessArgs: []string{"-x", "--execute"},
		},
		ResumeFlag: "threads continue",
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{Sessions: true, Steps: true, Edits: true, Waiting: true, Approvals: core.ApprovalsGate}
}
