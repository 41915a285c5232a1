// Package amp is the adapter for Amp. It follows Amp's documentation, and has not been run in a conversation, which
// needs an account.
package amp

import (
	"cmp"
	"context"
	_ "embed" // for the plugin
	"path/filepath"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/plugin"
	"skerry/agents/internal/program"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/files"
	"skerry/platform/lazy"
	"skerry/platform/process"
)

//go:embed plugin.js
var script string

// Agent is the adapter for Amp.
type Agent struct {
	program.Starter
	plugin.Channel
}

// New returns the adapter. It has no task flag, because Amp exits after a task from its command line.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "amp", Label: "Amp", Chip: "Am"},
			Name:         "amp",
			PathPattern:  lazy.Regexp(`/@ampcode/cli[\w-]*/`),
			HeadlessArgs: []string{"-x", "--execute"},
		},
		ResumeFlag: "threads continue",
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{Sessions: true, Steps: true, Edits: true, Waiting: true, Approvals: core.ApprovalsGate}
}

var toolTable = tools.Table{
	"Read":   tools.Reads("path"),
	"Grep":   tools.Search,
	"glob":   {Kind: core.CallSearch, Main: "filePattern"},
	"finder": {Kind: core.CallSearch, Main: "query"},
	"Task":   {Kind: core.CallDelegate, Main: "description"},
}

// Decode implements [adapter.Agent]. The names of Amp's tools vary with the model, so the plugin says what each call
// does.
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	events := plugin.Events(hook, toolTable)
	if hook.Name == "PermissionRequest" {
		events = toolTable.StartWithRequest(hook)
		events[1].Wait = core.WaitAlone // Amp has no prompt of its own, and would run a call that was handed back
	}
	for i := range events {
		applyPluginHints(&events[i], hook)
	}
	return events, nil
}

// applyPluginHints shows a call as the command that it runs or the files that it edits, if the plugin names either.
func applyPluginHints(e *core.Event, hook payload.Hook) {
	shell := hook.Object("shell")
	if command := shell.Text("command"); command != "" {
		e.Call.Kind = core.CallRun
		e.Call.Command = command
		e.Call.Target = core.Headline(command)
		e.Call.AsksMore = hook.Object("tool_input").HasOtherThan("cmd", "command", "cwd", "workdir")
		e.Cwd = filepath.Clean(files.Under(e.Cwd, shell.Text("dir")))
		e.Unsure = e.Kind == core.ToolFinished
	} else if paths := hook.Texts("files"); len(paths) > 0 {
		e.Call.Kind = core.CallEdit
		e.Call.Files = paths
		e.Call.Target = core.Headline(filepath.Base(paths[0]))
	}
}

// Locate implements [adapter.ProcessLocator]. Amp runs its plugins in a child process.
func (a Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	if len(ancestors) > 1 && a.Matches(ancestors[1]) {
		ancestors = ancestors[1:]
	}
	return a.Command.Locate(call, ancestors)
}

func configFolder(host adapter.Host) string {
	return program.FolderPath(host, "XDG_CONFIG_HOME", ".config", "amp")
}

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

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host), ".amp"} }
