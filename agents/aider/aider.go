// Package aider is the adapter for Aider, which reports only that it wants input. The adapter follows Aider's source,
// and has not been run against Aider.
package aider

import (
	"skerry/agents/internal/program"
	"skerry/core"
)

// Agent is the adapter for Aider.
type Agent struct{ program.Command }

// New returns the adapter.
func New() Agent {
	return Agent{Command: program.Command{
		Info:         core.Identity{Name: "aider", Label: "Aider", Badge: "Ai"},
		Name:         "aider",
		HeadlessArgs: []string{"-m", "--message"},
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits { return core.Traits{Sessions: true} }
