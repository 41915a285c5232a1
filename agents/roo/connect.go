package roo

import (
	"context"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
)

// Find implements [adapter.Connector].
func (Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	paths, found := settingsFiles(host)
	return adapter.Installation{Found: found, SettingsFile: paths[0], Hook: host.Hook}
}

// Patches implements [adapter.Connector].
func (a Agent) Patches(host adapter.Host, _ adapter.Installation) (patches []adapter.Patch) {
	paths, _ := settingsFiles(host)
	extra := payload.Fields{"timeout": 3600, "alwaysAllow": core.ServerTools}
	for _, path := range paths {
		patches = append(patches, mcpconfig.Patches(path, "mcpServers", host, a.Identity().Name, extra)...)
	}
	return patches
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	_, findings := settingsfile.ParseStrict(in.SettingsFile, settings, a.Identity().Label, false)
	return findings
}
