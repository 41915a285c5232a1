// Package roo is the adapter for Roo Code and its fork Zoo Code, which can only use Skerry's MCP server. The adapter
// follows their source, and has not been run against them.
package roo

import "skerry/core"

// Agent is the adapter for Roo Code and Zoo Code.
type Agent struct{}

// Identity implements [adapter.Agent].
func (Agent) Identity() core.Identity {
	return core.Identity{Name: "roo-code", Label: "Roo Code", Badge: "Ro"}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits { return core.Traits{Tools: true} }
