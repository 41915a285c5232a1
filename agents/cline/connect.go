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

func configFolder(host adapter.Host) string { return program.FolderPath(host, "CLINE_DIR", ".cline") }

func extensionHooks(host adapter.Host) string {
	return filepath.Join(host.UserHome, "Documents", "Cline", "Hooks")
}

func hasExtension(host adapter.Host) bool {
	return slices.ContainsFunc(program.Editors, func(editor string) bool {
		return files.Exists(filepath.Join(program.AppData(host), editor, "User", "globalStorage", "saoudrizwan.claude-dev"))
	})
}

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, configFolder(host), "plugins", "skerry.js")
	in.Found = in.Found || hasExtension(host)
	return in
}

// Patches implements [adapter.Connector]. The extension has room for one hook file for each event, and where that is the user's it stays so.
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	dialect := shell.Sh
	first := "#!/bin/sh\n"
	terminalKind := ".bash"
	extensionKind := ""
	if host.System() == "windows" { // without the mark, Windows PowerShell would not read it as UTF-8
		dialect = shell.PowerShell
		first = "\ufeff"
		terminalKind = ".ps1"
		extensionKind = ".ps1"
	}
	hookFile := func(path, event string) adapter.Patch {
		patch := settingsfile.OwnFile(
			path,
			[]byte(first+"# "+settingsfile.GeneratedNotice+"\n"+dialect.HookCommand(in.Hook, a.Info.Name, event)+"\n"),
		)
		patch.Program = true
		return patch
	}
	ifFree := func(patch adapter.Patch) adapter.Patch {
		apply := patch.Apply
		patch.Apply = func(data []byte) ([]byte, error) {
			if made, err := apply(data); err == nil && hasExtension(host) {
				return made, nil
			}
			return data, nil
		}
		return patch
	}
	patches := []adapter.Patch{
		plugin.File(in.SettingsFile, script, host),
		hookFile(filepath.Join(configFolder(host), "hooks", "PreToolUse"+terminalKind), terminalEvent),
	}
	for _, event := range []string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "TaskComplete", "TaskCancel"} {
		if path := filepath.Join(extensionHooks(host), event+extensionKind); hasExtension(host) || files.Exists(path) {
			patches = append(patches, ifFree(hookFile(path, extensionEvent)))
		}
	}
	return patches
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	return mcpconfig.Patches(
		filepath.Join(configFolder(host), "data", "settings", "cline_mcp_settings.json"),
		"mcpServers",
		host,
		a.Info.Name,
		payload.Fields{"timeout": 3600},
	)
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	in := func(names ...string) string { return filepath.Join(configFolder(host), filepath.Join(names...)) }
	return []string{in("plugins"), in("hooks"), in("data", "settings"), extensionHooks(host), ".clinerules"}
}
