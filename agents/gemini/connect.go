package gemini

import (
	"context"
	"path/filepath"
	"slices"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/platform/files"
	"skerry/platform/shell"
)

const dayInMilliseconds = 24 * 60 * 60 * 1000

func folder(host core.Host) string { return program.Under(host, "GEMINI_CLI_HOME", "", ".gemini") }

// Find implements [core.Connector]. Its folder alone may be Antigravity's.
func (a Agent) Find(_ context.Context, host core.Host) core.Installation {
	in := a.Installed(host, folder(host), "settings.json")
	in.Found = in.Program != "" || files.Exists(in.SettingsFile) && files.Exists(filepath.Join(folder(host), "tmp"))
	return in
}

// Patches implements [core.Connector].
func (a Agent) Patches(host core.Host, in core.Installation) []core.Patch {
	var hooks []settingsfile.Hook
	for _, event := range []string{"SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd"} {
		hooks = append(hooks, settingsfile.Hook{Event: event, Type: "command", Name: core.ToolServer, Command: shell.PowerShell.On(host.System()).HookCommand(in.Hook, a.Is.Name), Timeout: dayInMilliseconds})
	}
	compress := hooks[0]
	compress.Event = "PreCompress"
	compress.Matcher = "manual"
	hooks = append(hooks, compress)
	return []core.Patch{settingsfile.Hooks(in.SettingsFile, hooks)}
}

// Examine implements [core.Connector].
func (a Agent) Examine(in core.Installation, settings []byte) core.Findings {
	fields, findings := settingsfile.Strict(in.SettingsFile, settings, a.Is.Label, true)
	if hooks := fields.Object("hooksConfig"); hooks["enabled"] == false || slices.Contains(hooks.Texts("disabled"), core.ToolServer) {
		findings.Obstacle = core.NewMessage("file.hooksOff", "File", in.SettingsFile, "Setting", `"hooksConfig"`)
	}
	findings.Advice = core.NewMessage("gemini.trust")
	return findings
}

// QuestionPatches implements [core.MCPConnector].
func (a Agent) QuestionPatches(host core.Host, in core.Installation) []core.Patch {
	return mcpconfig.Patches(in.SettingsFile, "mcpServers", host, a.Is.Name, payload.Fields{"timeout": dayInMilliseconds, "trust": true})
}

// OwnFiles implements [core.Connector].
func (Agent) OwnFiles(host core.Host) []string { return []string{folder(host), ".gemini"} }
