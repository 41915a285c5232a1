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
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/shell"
)

const dayMilliseconds = 24 * 60 * 60 * 1000

func configFolder(host adapter.Host) string {
	return program.FolderPath(host, "GEMINI_CLI_HOME", "", ".gemini")
}

// Find implements [adapter.Connector]. Its folder alone may be Antigravity's.
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, configFolder(host), "settings.json")
	in.Found = in.Program != "" || files.Exists(in.SettingsFile) && files.Exists(filepath.Join(configFolder(host), "tmp"))
	return in
}

// Patches implements [adapter.Connector].
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	var hooks []settingsfile.Hook
	for _, event := range []string{"SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd"} {
		hooks = append(
			hooks,
			settingsfile.Hook{
				Event:   event,
				Type:    "command",
				Name:    core.ToolServer,
				Command: shell.PowerShell.On(host.System()).HookCommand(in.Hook, a.Info.Name),
				Timeout: dayMilliseconds,
			},
		)
	}
	compress := hooks[0]
	compress.Event = "PreCompress"
	compress.Matcher = "manual"
	hooks = append(hooks, compress)
	return []adapter.Patch{settingsfile.Hooks(in.SettingsFile, hooks)}
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	fields, findings := settingsfile.ParseStrict(in.SettingsFile, settings, a.Info.Label, true)
	if hooks := fields.Object(
		"hooksConfig",
	); hooks["enabled"] == false ||
		slices.Contains(hooks.Texts("disabled"), core.ToolServer) {
		findings.Obstacle = core.NewMessage("file.hooksOff", "File", in.SettingsFile, "Setting", `"hooksConfig"`)
	}
	findings.Advice = core.NewMessage("gemini.trust")
	return findings
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	return mcpconfig.Patches(
		in.SettingsFile,
		"mcpServers",
		host,
		a.Info.Name,
		payload.Fields{"timeout": dayMilliseconds, "trust": true},
	)
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host), ".gemini"} }
