package kiro

import (
	"context"
	"path/filepath"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

// Find implements [adapter.Connector]. The folder alone is no sign of Kiro CLI, because Kiro's editor uses it too.
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, configFolder(host), "hooks", "skerry.json")
	in.Found = in.Program != ""
	return in
}

var hookEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"}

// Patches implements [adapter.Connector].
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	dialect := shell.Cmd.On(host.System())
	var hooks []payload.Fields
	for _, event := range hookEvents {
		command := dialect.HookCommand(in.Hook, a.Info.Name, event)
		if event == "PreToolUse" {
			command = dialect.WakeCommand(in.Hook, a.Info.Name, event)
		}
		hooks = append(hooks, payload.Fields{
			"name":    core.ToolServer + "-" + event,
			"trigger": event,
			"timeout": 0,
			"action":  payload.Fields{"type": "command", "command": command},
		})
	}
	return []adapter.Patch{settingsfile.OwnJSONFile(in.SettingsFile, payload.Fields{"version": "v1", "hooks": hooks})}
}

// Examine implements [adapter.Connector].
func (Agent) Examine(adapter.Installation, []byte) adapter.Findings {
	return adapter.Findings{Advice: core.NewMessage("kiro.engine")}
}

// QuestionPatches implements [adapter.MCPConnector]. No time-out is set, because Kiro's editor and its terminal
// disagree on the unit.
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	path := filepath.Join(configFolder(host), "settings", "mcp.json")
	return mcpconfig.Patches(path, "mcpServers", host, a.Info.Name, payload.Fields{"autoApprove": core.ServerTools})
}
