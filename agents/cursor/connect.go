package cursor

import (
	"context"
	"path/filepath"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	return a.Installed(host, configFolder(host), "hooks.json")
}

// hookEvents is kept short, because many hooks can make Cursor lose its connection.
var hookEvents = []string{
	"beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure", "afterAgentResponse", "stop", "sessionEnd",
}

// Patches implements [adapter.Connector]. Each command lingers, because Cursor can lose the output of a hook that exits
// at once.
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	dialect := shell.PowerShell.On(host.System())
	handlers := map[string]payload.Fields{}
	for _, event := range hookEvents {
		handlers[event] = payload.Fields{"command": dialect.LingerCommand(in.Hook, a.Info.Name, event), "timeout": 3600}
	}
	return []adapter.Patch{settingsfile.FlatHooks(in.SettingsFile, payload.Fields{"version": 1}, handlers)}
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	_, findings := settingsfile.ParseStrict(in.SettingsFile, settings, a.Info.Label, true)
	return findings
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	return mcpconfig.Patches(filepath.Join(configFolder(host), "mcp.json"), "mcpServers", host, a.Info.Name, nil)
}
