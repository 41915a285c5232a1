// Package pi is the adapter for Pi.
package pi

import (
	"skerry/agents/internal/plugin"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/platform/lazy"
)

// Agent is the adapter for Pi.
type Agent struct {
	program.Starter
	plugin.Channel
}

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "pi", Label: "Pi", Badge: "Pi"},
			Name:         "pi",
			PathPattern:  lazy.Regexp(`/pi-coding-agent/`),
			HeadlessArgs: []string{"-p", "--print"},
		},
		ModelFlag:  "--model",
		ResumeFlag: "--session",
		Modes:      []program.Mode{{Name: "readOnly", Args: []string{"--tools", "read,grep,find,ls"}}},
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{
		Tested:    "0.73.1",
		Sessions:  true,
		Steps:     true,
		Edits:     true,
		Tokens:    true,
		Approvals: core.ApprovalsOptional,
	}
}
