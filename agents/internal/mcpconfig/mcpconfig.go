// Package mcpconfig lists Skerry's MCP server in an agent's settings.
package mcpconfig

import (
	"maps"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

// Command gives the program and the arguments that serve an agent.
func Command(hook, agent string) []string { return shell.Arguments(hook, "--mcp", "--agent", agent) }

// Patches gives those that list the server in a JSON file, under parent, with more fields that the agent wants.
func Patches(path, parent string, host adapter.Host, agent string, more payload.Fields) []adapter.Patch {
	command := Command(host.Hook, agent)
	server := payload.Fields{"command": command[0], "args": command[1:]}
	maps.Copy(server, more)
	if server["args"] == nil {
		delete(server, "args")
	}
	return []adapter.Patch{settingsfile.Patch(path,
		func(d *settingsfile.Document) error { return d.SetMember(parent, core.ToolServer, server) },
		func(d *settingsfile.Document) error { return d.RemoveMember(parent, core.ToolServer) })}
}
