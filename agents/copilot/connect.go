package copilot

import (
	"cmp"
	"context"
	"path/filepath"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/shell"
)

const daySeconds = 24 * 60 * 60

var hookEvents = []string{
	"userPromptSubmitted", "preToolUse", "permissionRequest", "notification", "postToolUse", "postToolUseFailure",
	"agentStop", "subagentStart", "subagentStop", "sessionEnd", "preCompact",
}

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	return a.Installed(host, configFolder(host), "hooks", "skerry.json")
}

// Patches implements [adapter.Connector]. Any exit status but 0 denies the tool, so each command is guarded.
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	hooks := payload.Fields{}
	dialect := shell.PowerShell.On(host.System())
	commandField := cmp.Or(string(dialect), "bash") // a command's field is named after its shell
	for _, event := range hookEvents {
		command := dialect.HookCommand(in.Hook, a.Info.Name, event)
		hooks[event] = []payload.Fields{{"type": "command", "timeoutSec": daySeconds, commandField: command}}
	}
	return []adapter.Patch{settingsfile.OwnJSONFile(in.SettingsFile, payload.Fields{"version": 1, "hooks": hooks})}
}

// Examine implements [adapter.Connector].
func (Agent) Examine(in adapter.Installation, _ []byte) (findings adapter.Findings) {
	path := filepath.Join(in.SettingsFile, "..", "..", "settings.json")
	data, _ := files.Read(path, 1<<20)
	if d, err := settingsfile.Parse(path, data); err == nil && d.Fields().Flag("disableAllHooks") {
		findings.Obstacle = core.NewMessage("file.hooksOff", "File", path, "Setting", `"disableAllHooks": true`)
	}
	return findings
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	path := filepath.Join(configFolder(host), "mcp-config.json")
	extra := payload.Fields{"type": "local", "tools": []string{"*"}, "timeout": daySeconds * 1000}
	return mcpconfig.Patches(path, "mcpServers", host, a.Info.Name, extra)
}
