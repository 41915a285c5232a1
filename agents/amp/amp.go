// Package amp is the adapter for Amp. It follows Amp's documentation: a conversation needs an account, so none has been run.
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

// Agent is the adapter.
type Agent struct {
	program.Starter
	plugin.Channel
}

// New makes it. Given a task on its command line, Amp would exit after that.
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
	"Read": tools.Reads(
		"path",
	),
	"Grep":   tools.Search,
	"glob":   {Kind: core.CallSearch, Main: "filePattern"},
	"finder": {Kind: core.CallSearch, Main: "query"},
	"Task":   {Kind: core.CallDelegate, Main: "description"},
}

// Decode implements [adapter.Agent]. Tools' names vary with the model, so the plugin says what each does.
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	events := plugin.Events(hook, toolTable)
	if hook.Name == "PermissionRequest" {
		events = toolTable.StartWithRequest(hook)
		events[1].Wait = core.WaitAlone // with nobody to hand it back to, it would run
	}
	for i := range events {
		e := &events[i]
		shell := hook.Object("shell")
		if command := shell.Text("command"); command != "" {
			e.Call.Kind, e.Call.Command, e.Call.Target, e.Call.AsksMore = core.CallRun, command, core.Headline(
				command,
			), hook.Object("tool_input").
				HasOtherThan("cmd", "command", "cwd", "workdir")
			e.Cwd = filepath.Clean(files.Under(e.Cwd, shell.Text("dir")))
			e.Unsure = e.Kind == core.ToolFinished
		} else if paths := hook.Texts("files"); len(paths) > 0 {
			e.Call.Kind = core.CallEdit
			e.Call.Files = paths
			e.Call.Target = core.Headline(filepath.Base(paths[0]))
		}
	}
	return events, nil
}

// Locate implements [adapter.ProcessLocator]. Its plugins run in a process under its own.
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
	return mcpconfig.Patches(
		cmp.Or(host.Getenv("AMP_SETTINGS_FILE"), filepath.Join(configFolder(host), "settings.json")),
		"amp.mcpServers",
		host,
		a.Info.Name,
		nil,
	)
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host), ".amp"} }
