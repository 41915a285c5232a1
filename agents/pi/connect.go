package pi

import (
	"context"
	_ "embed" // for the extensions
	"path/filepath"

	"skerry/agents/internal/plugin"
	"skerry/core/adapter"
)

var (
	//go:embed plugin.js
	script string
	//go:embed tools.js
	toolsScript string
)

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	return a.Installed(host, configFolder(host), "extensions", "skerry.js")
}

// Patches implements [adapter.Connector].
func (Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	return []adapter.Patch{plugin.File(in.SettingsFile, script, host)}
}

// QuestionPatches implements [adapter.MCPConnector].
func (Agent) QuestionPatches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	path := filepath.Join(filepath.Dir(in.SettingsFile), "skerry-tools.js")
	return []adapter.Patch{plugin.File(path, toolsScript, host)}
}
