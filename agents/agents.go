// Package agents lists the adapters. Each agent is a folder beside this file.
package agents

import (
	"skerry/agents/claudecode"
	"skerry/agents/codex"
	"skerry/agents/other"
	"skerry/core"
)

var builtIn = []core.Connector{
	claudecode.Agent{},
	codex.Agent{},
}

// All implements [core.Agents].
type All struct{}

// Named implements [core.Agents].
func (All) Named(name string) core.Agent {
	for _, agent := range builtIn {
		if agent.Identity().Name == name {
			return agent
		}
	}
	return other.Agent{Name: name}
}

// Connectors implements [core.Agents].
func (All) Connectors() []core.Connector { return builtIn }
