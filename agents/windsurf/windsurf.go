// Package windsurf is the adapter for Devin, and for Windsurf's Cascade agent, which Devin replaced. The adapter
// follows their documentation, and has not been run against them.
package windsurf

import (
	"cmp"
	"context"
	"path/filepath"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/settingsfile"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/files"
)

// Agent is the adapter for Devin and Cascade.
type Agent struct{ program.Starter }

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "windsurf", Label: "Devin", Chip: "De"},
			Name:         "devin",
			HeadlessArgs: []string{"-p", "--print"},
		},
		TaskFlag:   "--",
		ResumeFlag: "--resume",
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{Sessions: true, Steps: true, Edits: true, Waiting: true, Approvals: core.ApprovalsOn}
}

var toolTable = tools.Table{
	"exec":  {Kind: core.CallRun, Main: "command", Folder: "workdir", Harmless: []string{"timeout"}},
	"read":  tools.Reads("file_path"),
	"edit":  {Kind: core.CallEdit, Main: "file_path", Old: "old_string", New: "new_string", List: "edits"},
	"write": {Kind: core.CallEdit, Main: "file_path", Content: "content"},
	"grep":  tools.Search,
	"glob":  tools.Search,
}

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	if call.Event == cascadeEvent {
		return decodeCascade(call)
	}
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	hook.Base.Cwd = cmp.Or(hook.Base.Cwd, call.Env["DEVIN_PROJECT_DIR"])
	hook.Base.Facts.Label = "Devin"
	e := hook.CommonEvent()
	switch hook.Name {
	case "PreToolUse":
		e = toolTable.Event(hook, core.ToolStarted)
	case "PermissionRequest":
		e = toolTable.Event(hook, core.Asked)
		e.Wait = core.WaitUnknown
		e.AsksAgain = true // it is not confirmed that Devin's "approve" skips its own prompt
	case "PostToolUse":
		result := hook.Object("tool_response")
		output := cmp.Or(result.Text("output"), payload.Output(hook.Fields["tool_response"]))
		events := toolTable.EndEvents(hook, output, result["success"] == false)
		events[0].Unsure = events[0].Call.Kind == core.CallRun
		return events, nil
	case "PostCompaction":
		e.Kind = core.Compacted
	}
	return []core.Event{e}, nil
}

// Encode implements [adapter.Approver].
func (a Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return payload.Reply(payload.Fields{"decision": "approve"})
	}
	return a.Refuse(tools.RefusalReason(nil, d))
}

// Refuse implements [adapter.Approver]. The command that Skerry installs for Cascade turns any output into a refusal.
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "block", "reason": reason})
}

// FollowUp implements [adapter.MessageReceiver].
func (a Agent) FollowUp(text string) hookwire.Reply { return a.Refuse(text) }

// Brief implements [adapter.MessageReceiver].
func (Agent) Brief(text string) hookwire.Reply {
	return payload.ContextOutput("UserPromptSubmit", text)
}

// MostFollowUps implements [adapter.MessageReceiver]. Devin's cap is not known.
func (Agent) MostFollowUps() int { return 3 }

// Listens implements [adapter.SelectiveReceiver].
func (Agent) Listens(session core.Session) bool { return session.Label != cascadeLabel }

func configFolder(host adapter.Host) string {
	if host.System() == "windows" {
		return filepath.Join(program.AppData(host), "devin")
	}
	return program.FolderPath(host, "XDG_CONFIG_HOME", ".config", "devin")
}

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, configFolder(host), "config.json")
	in.Found = in.Found || files.Exists(cascadeFolder(host))
	return in
}

var hookEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop", "PostCompaction",
	"SessionEnd",
}

// Patches implements [adapter.Connector].
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	var hooks []settingsfile.Hook
	command := program.ClaudeShell(host).HookCommand(in.Hook, a.Info.Name)
	for _, event := range hookEvents {
		hooks = append(hooks, settingsfile.Hook{Event: event, Type: "command", Command: command, Timeout: 3600})
	}
	patches := []adapter.Patch{settingsfile.Hooks(in.SettingsFile, hooks)}
	return append(patches, ifCascade(host, a.cascadeHooks(host))...)
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	_, findings := settingsfile.ParseStrict(in.SettingsFile, settings, a.Info.Label, true)
	return findings
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	patchesIn := func(folder string) []adapter.Patch {
		return mcpconfig.Patches(filepath.Join(folder, "mcp_config.json"), "mcpServers", host, a.Info.Name, nil)
	}
	forCascade := ifCascade(host, patchesIn(cascadeFolder(host))...)
	return append(patchesIn(configFolder(host)), forCascade...)
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	return []string{configFolder(host), cascadeFolder(host), ".devin", ".windsurf"}
}

// Greet implements [adapter.StartContextReceiver].
func (Agent) Greet(text string) hookwire.Reply { return payload.ContextOutput("SessionStart", text) }
