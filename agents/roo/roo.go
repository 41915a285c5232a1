// Package roo is the adapter for Roo Code and its fork Zoo Code, which can only use Skerry's MCP server. The adapter
// follows their source, and has not been run against them.
package roo

import (
	"context"
	"path/filepath"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/files"
)

// Agent is the adapter for Roo Code and Zoo Code.
type Agent struct{}

// Identity implements [adapter.Agent].
func (Agent) Identity() core.Identity {
	return core.Identity{Name: "roo-code", Label: "Roo Code", Chip: "Ro"}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits { return core.Traits{Tools: true} }

// Decode implements [adapter.Agent]. Roo Code has no hooks.
func (Agent) Decode(hookwire.Call) ([]core.Event, error) { return nil, nil }

// settingsFiles returns the settings file of each extension that is installed in any editor. If there is none, it
// returns the path that Roo Code would use in VS Code.
func settingsFiles(host adapter.Host) (paths []string, found bool) {
	var all []string
	for _, editor := range program.Editors {
		for _, extension := range []string{"rooveterinaryinc.roo-cline", "zoocodeorganization.zoo-code"} {
			folder := filepath.Join(program.AppData(host), editor, "User", "globalStorage", extension)
			path := filepath.Join(folder, "settings", "mcp_settings.json")
			all = append(all, path)
			if files.Exists(folder) {
				paths = append(paths, path)
			}
		}
	}
	if paths == nil {
		return all[:1], false
	}
	return paths, true
}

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

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	paths, _ := settingsFiles(host)
	return append(paths, ".roo")
}
