// Package kiro is the adapter for Kiro CLI. The adapter follows Kiro's documentation, and has not been run against
// Kiro.
package kiro

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/settingsfile"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/lazy"
	"skerry/platform/shell"
)

// Agent is the adapter for Kiro CLI.
type Agent struct{ program.Starter }

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "kiro-cli", Label: "Kiro CLI", Chip: "Ki"},
			Name:         "kiro-cli",
			PathPattern:  lazy.Regexp(`(^|/)kiro-cli-chat$`),
			HeadlessArgs: []string{"--no-interactive"},
		},
		FirstArgs:  []string{"chat"},
		TaskFlag:   "--",
		ResumeFlag: "--resume-id",
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{Sessions: true, Steps: true, Edits: true, Approvals: core.ApprovalsGate}
}

var toolTable = tools.Table{
	"execute_bash": {Kind: core.CallRun, Main: "command", Folder: "cwd", Harmless: []string{"summary", "timeout"}},
	"fs_write":     {Kind: core.CallEdit, Main: "path", Content: "text"},
	"str_replace":  {Kind: core.CallEdit, Main: "path", Old: "oldStr", New: "newStr"},
	"read_file":    tools.Reads("path"),
	"fs_read":      tools.Reads("path"),
}

// usualFields translates a call into the usual format. The names of the older engine's events start with a small
// letter.
func usualFields(f payload.Fields, event string) payload.Fields {
	name := cmp.Or(f.Text("hook_event_name"), event, "?")
	return payload.Fields{
		"hook_event_name": strings.ToUpper(name[:1]) + name[1:],
		"session_id":      cmp.Or(f.ID("session_id"), f.Text("cwd")),
	}
}

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.Translate(call, func(f payload.Fields) payload.Fields { return usualFields(f, call.Event) })
	if err != nil {
		return nil, err
	}
	switch hook.Name {
	case "PreToolUse":
		return toolTable.StartWithRequest(hook), nil
	case "PostToolUse":
		output := payload.Output(hook.Fields["tool_response"])
		failed := hook.Object("tool_response")["success"] == false
		events := toolTable.EndEvents(hook, output, failed)
		events[0].Unsure = events[0].Call.Kind == core.CallRun
		return events, nil
	}
	return []core.Event{hook.CommonEvent()}, nil
}

// Encode implements [adapter.Approver]. An allow prints nothing, because no reply skips Kiro's own prompt.
func (a Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return hookwire.Reply{}
	}
	return a.Refuse(tools.RefusalReason(nil, d))
}

// Refuse implements [adapter.Approver]. The command that Skerry installs for PreToolUse turns any output into a
// refusal.
func (Agent) Refuse(reason string) hookwire.Reply { return hookwire.Reply{Output: []byte(reason)} }

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "block", "reason": text})
}

// Brief implements [adapter.MessageReceiver].
func (Agent) Brief(text string) hookwire.Reply { return hookwire.Reply{Output: []byte(text)} }

// MostFollowUps implements [adapter.MessageReceiver]. Kiro's cap is not known.
func (Agent) MostFollowUps() int { return 3 }

func configFolder(host adapter.Host) string { return program.FolderPath(host, "KIRO_HOME", ".kiro") }

// Find implements [adapter.Connector]. The folder alone is no sign of Kiro CLI, because Kiro's editor uses it too.
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, configFolder(host), "hooks", "skerry.json")
	in.Found = in.Program != ""
	return in
}

var hookEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"}

// Patches implements [adapter.Connector].
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	dialect := shell.Cmd.On(host.System())
	var hooks []payload.Fields
	for _, event := range hookEvents {
		command := dialect.HookCommand(in.Hook, a.Info.Name, event)
		if event == "PreToolUse" {
			command = dialect.WakeCommand(in.Hook, a.Info.Name, event)
		}
		hooks = append(hooks, payload.Fields{
			"name":    core.ToolServer + "-" + event,
			"trigger": event,
			"timeout": 0,
			"action":  payload.Fields{"type": "command", "command": command},
		})
	}
	return []adapter.Patch{settingsfile.OwnJSONFile(in.SettingsFile, payload.Fields{"version": "v1", "hooks": hooks})}
}

// Examine implements [adapter.Connector].
func (Agent) Examine(adapter.Installation, []byte) adapter.Findings {
	return adapter.Findings{Advice: core.NewMessage("kiro.engine")}
}

// QuestionPatches implements [adapter.MCPConnector]. No time-out is set, because Kiro's editor and its terminal
// disagree on the unit.
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	path := filepath.Join(configFolder(host), "settings", "mcp.json")
	return mcpconfig.Patches(path, "mcpServers", host, a.Info.Name, payload.Fields{"autoApprove": core.ServerTools})
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	return []string{
		filepath.Join(configFolder(host), "hooks"),
		filepath.Join(configFolder(host), "settings"),
		filepath.Join(configFolder(host), "agents"),
	}
}

// Greet implements [adapter.StartContextReceiver].
func (a Agent) Greet(text string) hookwire.Reply { return a.Brief(text) }
