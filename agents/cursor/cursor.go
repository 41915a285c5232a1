// Package cursor is the adapter for Cursor, in its editor and its terminal. The adapter follows Cursor's documentation,
// and has not been run against Cursor.
package cursor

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
	"skerry/platform/lazy"
	"skerry/platform/shell"
)

// Agent is the adapter for Cursor.
type Agent struct{ program.Starter }

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "cursor", Label: "Cursor", Chip: "Cu"},
			Name:         "cursor-agent",
			PathPattern:  lazy.Regexp(`/cursor-agent/versions/`),
			HeadlessArgs: []string{"-p", "--print"},
		},
		TaskFlag:   "--",
		ModelFlag:  "--model=",
		ResumeFlag: "--resume=",
		Modes: []program.Mode{
			{Name: "plan", Args: []string{"--mode=plan"}},
			{Name: "readOnly", Args: []string{"--mode=ask"}},
			{Name: "bypassPermissions", Args: []string{"--force"}},
		},
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{Sessions: true, Steps: true, Edits: true, Approvals: core.ApprovalsGate}
}

var toolTable = tools.Table{
	"Shell":  {Kind: core.CallRun, Main: "command", Folder: "cwd", Harmless: []string{"timeout"}},
	"Write":  {Kind: core.CallEdit, Main: "file_path", Content: "content"},
	"Delete": {Kind: core.CallEdit},
	"Read":   tools.Reads("file_path"),
	"Grep":   tools.Search,
	"Task":   {Kind: core.CallDelegate, Main: "description"},
}

// usualFields translates a call into the usual format.
func usualFields(f payload.Fields) payload.Fields {
	folders := append(f.Texts("workspace_roots"), f.Text("cwd"))
	return payload.Fields{
		"session_id":  cmp.Or(f.ID("conversation_id"), f.ID("session_id")),
		"cwd":         cmp.Or(folders...),
		"duration_ms": f["duration"],
	}
}

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.Translate(call, usualFields)
	if err != nil {
		return nil, err
	}
	e := hook.Event(core.Heard, "")
	switch hook.Name {
	case "sessionEnd":
		e.Kind = core.SessionEnded
	case "beforeSubmitPrompt":
		e = hook.Event(core.Prompted, hook.Text("prompt"))
	case "preToolUse":
		return toolTable.StartWithRequest(hook), nil
	case "postToolUse":
		events := toolTable.EndEvents(hook, payload.Output(hook.Fields["tool_output"]), false)
		events[0].Unsure = events[0].Call.Kind == core.CallRun
		return events, nil
	case "postToolUseFailure":
		return toolTable.EndEvents(hook, hook.Text("error_message"), true), nil
	case "afterAgentResponse":
		e = hook.Event(core.Replied, hook.Text("text"))
	case "stop":
		switch hook.Text("status") {
		case "aborted":
			e.Kind = core.Interrupted
		case "error":
			e.Kind = core.TurnFailed
		default:
			e.Kind = core.TurnDone
		}
		e.Continued = hook.Int("loop_count") > 0
		e.Tentative = true
	}
	return []core.Event{e}, nil
}

// Encode implements [adapter.Approver]. An allow prints nothing, because Cursor's "allow" would not skip its own prompt
// anyway.
func (a Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return hookwire.Reply{}
	}
	return a.Refuse(tools.RefusalReason(nil, d))
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"permission": "deny", "user_message": reason, "agent_message": reason})
}

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"followup_message": text})
}

// Brief implements [adapter.MessageReceiver].
func (Agent) Brief(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"continue": true, "additional_context": text})
}

// MostFollowUps implements [adapter.MessageReceiver].
func (Agent) MostFollowUps() int { return 5 }

func configFolder(host adapter.Host) string { return filepath.Join(host.UserHome, ".cursor") }

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	return a.Installed(host, configFolder(host), "hooks.json")
}

// hookEvents is kept short, because many hooks can make Cursor lose its connection.
var hookEvents = []string{
	"beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure", "afterAgentResponse", "stop", "sessionEnd",
}

// Patches implements [adapter.Connector]. Each command lingers, because Cursor can lose the output of a hook that exits
// at once.
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	dialect := shell.PowerShell.On(host.System())
	handlers := map[string]payload.Fields{}
	for _, event := range hookEvents {
		handlers[event] = payload.Fields{"command": dialect.LingerCommand(in.Hook, a.Info.Name, event), "timeout": 3600}
	}
	return []adapter.Patch{settingsfile.FlatHooks(in.SettingsFile, payload.Fields{"version": 1}, handlers)}
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	_, findings := settingsfile.ParseStrict(in.SettingsFile, settings, a.Info.Label, true)
	return findings
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	return mcpconfig.Patches(filepath.Join(configFolder(host), "mcp.json"), "mcpServers", host, a.Info.Name, nil)
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host), ".cursor"} }
