package copilot

import (
	"cmp"
	"context"
	"path/filepath"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/platform/files"
	"skerry/platform/shell"
)

const day = 24 * 60 * 60

func folder(host core.Host) string { return program.Under(host, "COPILOT_HOME", ".copilot") }

// Find implements [core.Connector].
func (a Agent) Find(_ context.Context, host core.Host) core.Installation {
	return a.Installed(host, folder(host), "hooks", "skerry.json")
}

// Patches implements [core.Connector]. Any exit status but 0 denies the tool, so each command is guarded.
func (a Agent) Patches(host core.Host, in core.Installation) []core.Patch {
	hooks, dialect := payload.Fields{}, shell.PowerShell.On(host.System())
	for _, event := range []string{
		"userPromptSubmitted", "preToolUse", "permissionRequest", "notification", "postToolUse", "postToolUseFailure", "agentStop", "subagentStart", "subagentStop", "sessionEnd",
		"preCompact",
	} {
		hooks[event] = []payload.Fields{{"type": "command", "timeoutSec": day, cmp.Or(string(dialect), "bash"): dialect.HookCommand(in.Hook, a.Is.Name, event)}}
	}
	return []core.Patch{settingsfile.OwnJSON(in.SettingsFile, payload.Fields{"version": 1, "hooks": hooks})}
}

// Examine implements [core.Connector].
func (Agent) Examine(in core.Installation, _ []byte) (findings core.Findings) {
	path := filepath.Join(in.SettingsFile, "..", "..", "settings.json")
	data, _ := files.Read(path, 1<<20)
	if d, err := settingsfile.Parse(path, data); err == nil && d.Fields().Flag("disableAllHooks") {
		findings.Obstacle = core.NewMessage("file.hooksOff", "File", path, "Setting", `"disableAllHooks": true`)
	}
	return findings
}

// QuestionPatches implements [core.MCPConnector].
func (a Agent) QuestionPatches(host core.Host, _ core.Installation) []core.Patch {
	return mcpconfig.Patches(filepath.Join(folder(host), "mcp-config.json"), "mcpServers", host, a.Is.Name, payload.Fields{"type": "local", "tools": []string{"*"}, "timeout": day * 1000})
}

// OwnFiles implements [core.Connector].
func (Agent) OwnFiles(host core.Host) []string { return []string{folder(host), ".copilot"} }
