package windsurf

import (
	"context"
	"path/filepath"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/program"
	"skerry/agents/internal/settingsfile"
	"skerry/core/adapter"
	"skerry/platform/files"
)

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, configFolder(host), "config.json")
	in.Found = in.Found || files.Exists(cascadeFolder(host))
	return in
}

var hookEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop", "PostCompaction",
	"SessionEnd",
}

// Patches implements [adapter.Connector].
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	var hooks []settingsfile.Hook
	command := program.ClaudeShell(host).HookCommand(in.Hook, a.Info.Name)
	for _, event := range hookEvents {
		hooks = append(hooks, settingsfile.Hook{Event: event, Type: "command", Command: command, Timeout: 3600})
	}
	patches := []adapter.Patch{settingsfile.Hooks(in.SettingsFile, hooks)}
	return append(patches, ifCascade(host, a.cascadeHooks(host))...)
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	_, findings := settingsfile.ParseStrict(in.SettingsFile, settings, a.Info.Label, true)
	return findings
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	patchesIn := func(folder string) []adapter.Patch {
		return mcpconfig.Patches(filepath.Join(folder, "mcp_config.json"), "mcpServers", host, a.Info.Name, nil)
	}
	forCascade := ifCascade(host, patchesIn(cascadeFolder(host))...)
	return append(patchesIn(configFolder(host)), forCascade...)
}
