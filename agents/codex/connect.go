package codex

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/program"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

// daySeconds is the time-out of hooks that wait for a person. It can be long, because the hook exits by itself when
// Skerry stops answering.
const daySeconds = 24 * 60 * 60

// hooksFor lists Skerry's hooks. Any change to a hook makes Codex ask the user to review it again, so the list has
// every event and time-out that Skerry could want.
func hooksFor(in adapter.Installation) []settingsfile.Hook {
	hooks := []settingsfile.Hook{
		{Event: "SessionStart", Timeout: 600},
		{Event: "UserPromptSubmit", Timeout: 600},
		{Event: "PreToolUse", Timeout: daySeconds},
		{Event: "PermissionRequest", Timeout: daySeconds, StatusMessage: "Waiting for your answer in Skerry"},
		{Event: "PostToolUse", Timeout: 600},
		{Event: "SubagentStart", Timeout: 600},
		{Event: "SubagentStop", Timeout: 600},
		{Event: "PreCompact", Timeout: 600},
		{Event: "PostCompact", Timeout: 600},
		{Event: "Stop", Timeout: daySeconds},
		{Event: "Interrupt", Timeout: 3}, // 3 seconds is the most that Codex allows for this event and the next
		{Event: "SessionEnd", Timeout: 3},
	}
	for i := range hooks {
		hooks[i].Type = "command"
		hooks[i].Command = in.HookCommand
	}
	return hooks
}

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	name := a.Identity().Name
	folder, used := program.Folder(host, "CODEX_HOME", ".codex")
	path := program.Find(host, name, "codex")
	return adapter.Installation{
		Found:        used || path != "",
		Program:      path,
		Version:      program.PackageVersion(path),
		Hook:         host.Hook,
		SettingsFile: filepath.Join(folder, "hooks.json"),
		HookCommand:  shell.PowerShell.On(host.System()).HookCommand(host.Hook, name),
	}
}

// Patches implements [adapter.Connector].
func (a Agent) Patches(_ adapter.Host, in adapter.Installation) []adapter.Patch {
	return []adapter.Patch{{
		File:   in.SettingsFile,
		Apply:  func(data []byte) ([]byte, error) { return a.Connected(in, data) },
		Revert: func(data []byte) ([]byte, error) { return a.Disconnected(in, data) },
	}}
}

// Connected returns the settings with Skerry's hooks in them.
func (Agent) Connected(in adapter.Installation, settings []byte) ([]byte, error) {
	return settingsfile.Edit(in.SettingsFile, settings, func(d *settingsfile.Document) error {
		return d.Install(hooksFor(in))
	})
}

// Disconnected returns the settings without Skerry's hooks.
func (Agent) Disconnected(in adapter.Installation, settings []byte) ([]byte, error) {
	return settingsfile.Edit(in.SettingsFile, settings, func(d *settingsfile.Document) error {
		return d.Uninstall(settingsfile.KeepPositions, nil)
	})
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	d, err := settingsfile.Parse(in.SettingsFile, settings)
	if err != nil {
		return adapter.Findings{Obstacle: core.MessageOf(err)}
	}
	if nonstandard := d.NonstandardError(a.Identity().Label); nonstandard != nil {
		return adapter.Findings{Obstacle: nonstandard}
	}
	if d.HasByteOrderMark() {
		return adapter.Findings{Obstacle: core.NewMessage("codex.byteOrderMark", "File", in.SettingsFile)}
	}
	for _, key := range slices.Sorted(maps.Keys(d.Fields())) {
		if key != "hooks" && key != "description" {
			return adapter.Findings{Obstacle: core.NewMessage("codex.strayKey", "File", in.SettingsFile, "Name", key)}
		}
	}
	if rejection := settingShapes(in).Rejection(in.SettingsFile, d.Fields(), a.Identity().Label); rejection != nil {
		return adapter.Findings{Obstacle: rejection}
	}
	return examineTrust(in, d)
}

// settingShapes returns what Codex demands of hooks.json. One wrong value, in anyone's hook, makes Codex ignore the
// whole file.
func settingShapes(in adapter.Installation) settingsfile.Keys {
	text := settingsfile.OrNull(settingsfile.Text)
	hook := settingsfile.Handler(settingsfile.Keys{
		"type":          settingsfile.Text,
		"command":       settingsfile.Text,
		"timeout":       settingsfile.OrNull(settingsfile.Number),
		"async":         settingsfile.Flag,
		"statusMessage": text,
	})
	group := settingsfile.Object(settingsfile.Keys{"matcher": text, "hooks": settingsfile.ListOf(hook)})
	events := settingsfile.Keys{}
	for _, own := range hooksFor(in) {
		events[own.Event] = settingsfile.ListOf(group)
	}
	return settingsfile.Keys{"hooks": settingsfile.Object(events), "description": text}
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	path := filepath.Join(filepath.Dir(in.SettingsFile), "config.toml")
	server := serverEntry{path: path, command: mcpconfig.Command(host.Hook, a.Identity().Name)}
	return []adapter.Patch{{File: path, Apply: server.add, Revert: server.remove}}
}
