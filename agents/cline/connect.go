package cline

import (
	"context"
	_ "embed" // for the plugin
	"path/filepath"
	"slices"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/plugin"
	"skerry/agents/internal/program"
	"skerry/agents/internal/settingsfile"
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/shell"
)

//go:embed plugin.js
var script string

func hasExtension(host adapter.Host) bool {
	return slices.ContainsFunc(program.Editors, func(editor string) bool {
		storage := filepath.Join(program.AppData(host), editor, "User", "globalStorage")
		return files.Exists(filepath.Join(storage, "saoudrizwan.claude-dev"))
	})
}

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, configFolder(host), "plugins", "skerry.js")
	in.Found = in.Found || hasExtension(host)
	return in
}

// Patches implements [adapter.Connector].
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	dialect := shell.Sh
	header := "#!/bin/sh\n"
	terminalSuffix := ".bash"
	extensionSuffix := ""
	if host.System() == "windows" {
		dialect = shell.PowerShell
		header = "\ufeff" // without a byte order mark, Windows PowerShell would not read the file as UTF-8
		terminalSuffix = ".ps1"
		extensionSuffix = ".ps1"
	}
	header += "# " + settingsfile.GeneratedNotice + "\n"
	hookFile := func(path, event string) adapter.Patch {
		command := dialect.HookCommand(in.Hook, a.Info.Name, event)
		patch := settingsfile.OwnFile(path, []byte(header+command+"\n"))
		patch.Program = true
		return patch
	}
	patches := []adapter.Patch{
		plugin.File(in.SettingsFile, script, host),
		hookFile(filepath.Join(configFolder(host), "hooks", "PreToolUse"+terminalSuffix), terminalEvent),
	}
	for _, event := range []string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "TaskComplete", "TaskCancel"} {
		path := filepath.Join(extensionHooks(host), event+extensionSuffix)
		if hasExtension(host) || files.Exists(path) {
			patches = append(patches, forExtension(host, hookFile(path, extensionEvent)))
		}
	}
	return patches
}

// forExtension makes a patch do nothing if the extension is not installed, or if the file is the user's. The extension
// allows only one hook file for each event.
func forExtension(host adapter.Host, patch adapter.Patch) adapter.Patch {
	apply := patch.Apply
	patch.Apply = func(data []byte) ([]byte, error) {
		if content, err := apply(data); err == nil && hasExtension(host) {
			return content, nil
		}
		return data, nil
	}
	return patch
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	path := filepath.Join(configFolder(host), "data", "settings", "cline_mcp_settings.json")
	return mcpconfig.Patches(path, "mcpServers", host, a.Info.Name, payload.Fields{"timeout": 3600})
}
