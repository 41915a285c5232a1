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

// Command returns the program and the arguments with which an agent starts the MCP server.
func Command(hook, agent string) []string { return shell.Arguments(hook, "--mcp", "--agent", agent) }

// Patches returns the patches that list the server in the JSON file at path, in the top-level object named parent. The
// extra fields are added to the server's entry, and a nil "args" leaves that field out.
func Patches(path, parent string, host adapter.Host, agent string, extra payload.Fields) []adapter.Patch {
	command := Command(host.Hook, agent)
	server := payload.Fields{"command": command[0], "args": command[1:]}
	maps.Copy(server, extra)
	if server["args"] == nil {
		delete(server, "args")
	}
	apply := func(d *settingsfile.Document) error { return d.SetMember(parent, core.ToolServer, server) }
	revert := func(d *settingsfile.Document) error { return d.RemoveMember(parent, core.ToolServer) }
	return []adapter.Patch{settingsfile.Patch(path, apply, revert)}
}
