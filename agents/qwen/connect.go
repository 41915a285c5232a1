package qwen

import (
	"context"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

// dayMilliseconds is the hooks' time-out. Qwen Code reads a time-out of 1000 or more as milliseconds.
const dayMilliseconds = 24 * 60 * 60 * 1000

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	return a.Installed(host, configFolder(host), "settings.json")
}

var hookEvents = []string{
	"SessionStart", "UserPromptSubmit", "PermissionRequest", "PreToolUse", "PostToolUse", "PostToolUseFailure",
	"Notification", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact", "Stop", "StopFailure", "SessionEnd",
}

// Patches implements [adapter.Connector].
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	var hooks []settingsfile.Hook
	dialect := shell.PowerShell.On(host.System())
	for _, event := range hookEvents {
		hooks = append(hooks, settingsfile.Hook{
			Event:   event,
			Type:    "command",
			Name:    core.ToolServer,
			Command: dialect.HookCommand(in.Hook, a.Info.Name),
			Shell:   string(dialect), // Qwen Code's own choice of shell would depend on the terminal
			Timeout: dayMilliseconds,
		})
	}
	return []adapter.Patch{settingsfile.Hooks(in.SettingsFile, hooks)}
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	fields, findings := settingsfile.ParseStrict(in.SettingsFile, settings, a.Info.Label, true)
	if fields.Flag("disableAllHooks") {
		findings.Obstacle = core.NewMessage("file.hooksOff", "File", in.SettingsFile, "Setting", `"disableAllHooks": true`)
	}
	if mode := fields.Object("tools").Text("approvalMode"); mode == "" || mode == "auto" {
		findings.Advice = core.NewMessage("qwen.autoMode")
	}
	return findings
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	extra := payload.Fields{"timeout": dayMilliseconds, "trust": true, "alwaysLoadTools": true}
	return mcpconfig.Patches(in.SettingsFile, "mcpServers", host, a.Info.Name, extra)
}
