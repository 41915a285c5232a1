// Package agents lists the adapters. Each agent is a folder beside this file.
package agents

import (
	"skerry/agents/aider"
	"skerry/agents/amp"
	"skerry/agents/antigravity"
	"skerry/agents/claudecode"
	"skerry/agents/cline"
	"skerry/agents/codex"
	"skerry/agents/copilot"
	"skerry/agents/cursor"
	"skerry/agents/gemini"
	"skerry/agents/kiro"
	"skerry/agents/opencode"
	"skerry/agents/other"
	"skerry/agents/pi"
	"skerry/agents/qwen"
	"skerry/agents/roo"
	"skerry/agents/windsurf"
	"skerry/core/adapter"
)

var builtIn = []adapter.Connector{
	claudecode.Agent{},
	codex.Agent{},
	gemini.New(),
	qwen.New(),
	opencode.New(),
	pi.New(),
	copilot.New(),
	cline.New(),
	cursor.New(),
	windsurf.New(),
	antigravity.New(),
	kiro.New(),
	amp.New(),
	aider.New(),
	roo.Agent{},
}

// All implements [adapter.Agents].
type All struct{}

// Named implements [adapter.Agents].
func (All) Named(name string) adapter.Agent {
	for _, agent := range builtIn {
		if agent.Identity().Name == name {
			return agent
		}
	}
	return other.Agent{Name: name}
}

// Connectors implements [adapter.Agents].
func (All) Connectors() []adapter.Connector { return builtIn }
