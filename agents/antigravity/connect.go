package antigravity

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

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, configFolder(host), "hooks.json")
	dataFolders, _ := filepath.Glob(filepath.Join(host.UserHome, ".gemini", "antigravity*"))
	in.Found = in.Program != "" || len(dataFolders) > 0
	return in
}

// Patches implements [adapter.Connector]. A hook that times out may deny its call, so the time-out is longer than any
// request lasts.
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	dialect := shell.Cmd.On(host.System())
	handlers := func(event string) []payload.Fields {
		command := dialect.HookCommand(in.Hook, a.Info.Name, event)
		return []payload.Fields{{"type": "command", "command": command, "timeout": 24 * 60 * 60}}
	}
	forAllTools := func(event string) []payload.Fields {
		return []payload.Fields{{"matcher": "*", "hooks": handlers(event)}}
	}
	hooks := payload.Fields{
		"PreInvocation": handlers("PreInvocation"),
		"PreToolUse":    forAllTools("PreToolUse"),
		"PostToolUse":   forAllTools("PostToolUse"),
		"Stop":          handlers("Stop"),
	}
	return []adapter.Patch{settingsfile.Member(in.SettingsFile, core.ToolServer, hooks)}
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	_, findings := settingsfile.ParseStrict(in.SettingsFile, settings, a.Info.Label, true)
	return findings
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	path := filepath.Join(configFolder(host), "mcp_config.json")
	return mcpconfig.Patches(path, "mcpServers", host, a.Info.Name, payload.Fields{"timeoutSeconds": 3600})
}
