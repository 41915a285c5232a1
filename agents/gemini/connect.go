package gemini

import (
	"context"
	"path/filepath"
	"slices"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/shell"
)

const dayMilliseconds = 24 * 60 * 60 * 1000

// Find implements [adapter.Connector]. The folder alone is no sign of Gemini CLI, because Antigravity uses it too.
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, configFolder(host), "settings.json")
	hasRun := files.Exists(in.SettingsFile) && files.Exists(filepath.Join(configFolder(host), "tmp"))
	in.Found = in.Program != "" || hasRun
	return in
}

var hookEvents = []string{
	"SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd",
}

// Patches implements [adapter.Connector].
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	command := shell.PowerShell.On(host.System()).HookCommand(in.Hook, a.Info.Name)
	hook := settingsfile.Hook{Type: "command", Name: core.ToolServer, Command: command, Timeout: dayMilliseconds}
	var hooks []settingsfile.Hook
	for _, event := range hookEvents {
		hook.Event = event
		hooks = append(hooks, hook)
	}
	hook.Event = "PreCompress"
	hook.Matcher = "manual"
	hooks = append(hooks, hook)
	return []adapter.Patch{settingsfile.Hooks(in.SettingsFile, hooks)}
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	fields, findings := settingsfile.ParseStrict(in.SettingsFile, settings, a.Info.Label, true)
	config := fields.Object("hooksConfig")
	if config["enabled"] == false || slices.Contains(config.Texts("disabled"), core.ToolServer) {
		findings.Obstacle = core.NewMessage("file.hooksOff", "File", in.SettingsFile, "Setting", `"hooksConfig"`)
	}
	findings.Advice = core.NewMessage("gemini.trust")
	return findings
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	extra := payload.Fields{"timeout": dayMilliseconds, "trust": true}
	return mcpconfig.Patches(in.SettingsFile, "mcpServers", host, a.Info.Name, extra)
}
