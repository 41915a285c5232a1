package claudecode

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"skerry/agents/internal/program"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

// The hook leaves by itself when Skerry stops answering, so this only has to outlast a person.
const daySeconds = 24 * 60 * 60

// hookEvents lists what Skerry subscribes to. An event that the installed version
// does not know stops Claude Code at start-up, so each has a version that is
// known to have it. Events that replace the agent's own work, such as
// WorktreeCreate, must never be here.
var hookEvents = []struct {
	name    string
	since   string
	base    bool // installed when the version is unknown
	timeout int
}{
	{"SessionStart", "0", true, 30},
	{"UserPromptSubmit", "0", true, 30},
	{"PreToolUse", "0", true, 30},
	{"PermissionRequest", "2.0.45", true, daySeconds},
	{"PermissionDenied", "2.1.89", false, 30},
	{"PostToolUse", "0", true, 30},
	{"PostToolUseFailure", "2.1.119", false, 30},
	{"PostToolBatch", "2.1.139", false, 30},
	{"Notification", "0", true, 30},
	{"SubagentStart", "2.0.43", true, 30},
	{"SubagentStop", "0", true, 30},
	{"PreCompact", "0", true, 30},
	{"PostCompact", "2.1.76", false, 30},
	{"Stop", "0", true, 30},
	{"StopFailure", "2.1.78", false, 30},
	{"SessionEnd", "1.0.85", true, 3},
}

// wakesSince is a version that is known to run an asyncRewake hook in the background. An older one would wait for it.
const wakesSince = "2.1.139"

// Claude Desktop's own folders. Its Code tab reads the same settings as the terminal.
var desktopFolders = []string{"Library/Application Support/Claude", ".config/Claude", "AppData/Roaming/Claude"}

// Find implements [adapter.Connector].
func (a Agent) Find(ctx context.Context, host adapter.Host) adapter.Installation {
	name := a.Identity().Name
	folder, used := program.Folder(host, "CLAUDE_CONFIG_DIR", ".claude")
	path := program.Find(host, name, "claude")
	dialect := program.ClaudeShell(host)
	desktop := slices.ContainsFunc(desktopFolders, func(folder string) bool {
		_, err := os.Stat(filepath.Join(host.UserHome, folder))
		return err == nil
	})
	return adapter.Installation{
		Found:   used || desktop || path != "",
		Program: path,
		Version: program.Version(ctx, path),
		Hook:    host.Hook,
		SettingsFile: filepath.Join(
			folder,
			"settings.json",
		),
		HookCommand: dialect.HookCommand(host.Hook, name),
		Shell:       string(dialect),
	}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{
		Tested:    "2.1.328",
		Sessions:  true,
		Steps:     true,
		Edits:     true,
		Plan:      true,
		Tokens:    true,
		Waiting:   true,
		Questions: true,
		Approvals: core.ApprovalsOn,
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

// Connected gives the settings with Skerry's hooks in them.
func (a Agent) Connected(in adapter.Installation, settings []byte) ([]byte, error) {
	return settingsfile.Edit(in.SettingsFile, settings, func(d *settingsfile.Document) error {
		var hooks []settingsfile.Hook
		for _, event := range hookEvents {
			wanted := program.AtLeast(in.Version, event.since)
			if in.Version == "" {
				_, installed := d.Position(event.name, false) // by a run that could tell the version
				wanted = event.base || installed
			}
			if wanted {
				hooks = append(
					hooks,
					settingsfile.Hook{Event: event.name, Type: "command", Command: in.HookCommand, Timeout: event.timeout},
				)
			}
		}
		if _, installed := d.Position(
			"Stop",
			true,
		); program.AtLeast(in.Version, wakesSince) ||
			in.Version == "" && installed {
			waiter := shell.Dialect(in.Shell).WakeCommand(in.Hook, a.Identity().Name, idleEvent)
			hooks = append(hooks, settingsfile.Hook{Event: "Stop", Type: "command", Command: waiter, Timeout: daySeconds, Wakes: true})
		}
		for i := 0; in.Shell == string(shell.PowerShell) && i < len(hooks); i++ {
			hooks[i].Shell = in.Shell // or installing Git would change it
		}
		if err := errors.Join(d.Install(hooks), chainStatusLine(d, in)); err != nil {
			return err
		}
		return d.Uninstall(settingsfile.CloseUp, hooks)
	})
}

// Disconnected gives the settings without them.
func (Agent) Disconnected(in adapter.Installation, settings []byte) ([]byte, error) {
	return settingsfile.Edit(in.SettingsFile, settings, func(d *settingsfile.Document) error {
		return errors.Join(unchainStatusLine(d), d.Uninstall(settingsfile.CloseUp, nil))
	})
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	d, err := settingsfile.Parse(in.SettingsFile, settings)
	if err != nil {
		return adapter.Findings{Obstacle: core.MessageOf(err)}
	}
	var findings adapter.Findings
	fields := d.Fields()
	if mode := fields.Object("permissions").Text("defaultMode"); mode == "" || mode == "auto" {
		findings.Advice = core.NewMessage("claude.autoMode")
	}
	if line := d.FirstNonstandardLine(); line > 0 {
		findings.Obstacle = core.NewMessage(
			"file.nonstandard",
			"File",
			in.SettingsFile,
			"Line",
			line,
			"Agent",
			a.Identity().Label,
		)
	} else if fields.Flag("disableAllHooks") {
		findings.Obstacle = core.NewMessage("file.hooksOff", "File", in.SettingsFile, "Setting", `"disableAllHooks": true`)
	} else {
		findings.Obstacle = settingShapes(in.Version).Rejection(in.SettingsFile, fields, a.Identity().Label)
	}
	return findings
}
