// Package opencode is the adapter for OpenCode.
package opencode

import (
	"cmp"
	"context"
	_ "embed" // for the plugin
	"path/filepath"
	"strings"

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
)

//go:embed plugin.js
var script string

// Agent is the adapter for OpenCode.
type Agent struct {
	program.Starter
	plugin.Channel
}

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "opencode", Label: "OpenCode", Chip: "OC"},
			Name:         "opencode",
			PathPattern:  lazy.Regexp(`/\.?opencode(\.exe)?$`),
			HeadlessArgs: []string{"run"},
		},
		TaskFlag:   "--prompt=",
		ModelFlag:  "--model=",
		ResumeFlag: "--session=",
		Modes: []program.Mode{
			{Name: "plan", Args: []string{"--agent=plan"}},
			{Name: "bypassPermissions", Args: []string{"--auto"}},
		},
		Gates: program.Gates{{Pattern: `Permission required`, Key: "gate.question"}},
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{
		Tested:    "1.18.33",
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

var toolTable = tools.Table{
	"bash": {Kind: core.CallRun, Main: "command", Folder: "workdir", Harmless: []string{"timeout"}},
	"edit": {
		Kind:     core.CallEdit,
		Main:     "filePath",
		Old:      "oldString",
		New:      "newString",
		Harmless: []string{"replaceAll"},
	},
	"write":       {Kind: core.CallEdit, Main: "filePath", Content: "content"},
	"apply_patch": {Kind: core.CallEdit, Main: "patchText", Patch: true},
	"read":        tools.Reads("filePath"),
	"grep":        tools.Search,
	"glob":        tools.Search,
	"webfetch":    {Kind: core.CallFetch, Main: "url"},
	"todowrite":   {Kind: core.CallPlan, List: "todos", Content: "content"},
	"task":        {Kind: core.CallDelegate, Main: "description"},
}

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	if hook.Name == "PermissionRequest" {
		return []core.Event{permissionRequest(hook)}, nil
	}
	return plugin.Events(hook, toolTable), nil
}

func permissionRequest(hook payload.Hook) core.Event {
	e := toolTable.Event(hook, core.Asked)
	permission := hook.Text("permission")
	e.Wait = core.WaitBeside
	switch {
	case permission == "":
		e = tools.AsQuestions(e, hook.Fields)
	case permission == "edit" && len(e.Call.Changes) == 1:
		e.Call = tools.WithDiff(e.Call, hook.Object("metadata").Text("diff"))
	case permission != e.Call.Tool: // the request is for more than the tool, such as leaving the project
		extra := payload.Fields{"permission": permission, "patterns": hook.Fields["patterns"]}.Listing()
		e.Call.Input = strings.TrimSpace(e.Call.Input + "\n" + extra)
		e.Call.AsksMore = true
		e.Call.Tool = cmp.Or(e.Call.Tool, permission)
		e.Call.Target = cmp.Or(e.Call.Target, permission)
		e.Call.Fingerprint = core.Digest(e.Call.Fingerprint, extra)
	}
	return e
}

func configFolder(host adapter.Host) string {
	return program.FolderPath(host, "XDG_CONFIG_HOME", ".config", "opencode")
}

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	return a.Installed(host, configFolder(host), "plugins", "skerry.js")
}

// Patches implements [adapter.Connector].
func (Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	return []adapter.Patch{plugin.File(in.SettingsFile, script, host)}
}

// Examine implements [adapter.Connector].
func (Agent) Examine(adapter.Installation, []byte) adapter.Findings {
	return adapter.Findings{Advice: core.NewMessage("opencode.neverAsks")}
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	path := filepath.Join(configFolder(host), "opencode.json")
	if jsonc := path + "c"; !files.Exists(path) && files.Exists(jsonc) {
		path = jsonc
	}
	extra := payload.Fields{
		"type":    "local",
		"command": mcpconfig.Command(host.Hook, a.Info.Name),
		"args":    nil, // the arguments are part of "command"
		"timeout": 24 * 60 * 60 * 1000,
	}
	return mcpconfig.Patches(path, "mcp", host, a.Info.Name, extra)
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	return []string{configFolder(host), ".opencode", "opencode.json", "opencode.jsonc"}
}
