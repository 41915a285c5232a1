package amp

import (
	"cmp"
	"context"
	_ "embed" // for the plugin
	"path/filepath"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/plugin"
	"skerry/core/adapter"
)

//go:embed plugin.js
var script string

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	return a.Installed(host, configFolder(host), "plugins", "skerry.ts")
}

// Patches implements [adapter.Connector].
func (Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	return []adapter.Patch{plugin.File(in.SettingsFile, script, host)}
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	path := cmp.Or(host.Getenv("AMP_SETTINGS_FILE"), filepath.Join(configFolder(host), "settings.json"))
	return mcpconfig.Patches(path, "amp.mcpServers", host, a.Info.Name, nil)
}
