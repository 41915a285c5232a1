// Package antigravity is the adapter for Google's Antigravity: its app, its editor and its command agy. The adapter
// follows their documentation, and has not been run against them.
package antigravity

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
	"skerry/platform/shell"
)

// Agent is the adapter for Antigravity.
type Agent struct{ program.Starter }

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:         core.Identity{Name: "antigravity", Label: "Antigravity", Chip: "Ag"},
			Name:         "agy",
			HeadlessArgs: []string{"-p", "--print"},
		},
		TaskFlag:   "--prompt-interactive=",
		ResumeFlag: "--conversation=",
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{Sessions: true, Steps: true, Edits: true, Approvals: core.ApprovalsGate}
}

var toolTable = tools.Table{
	"run_command": {
		Kind:     core.CallRun,
		Main:     "CommandLine",
		Folder:   "Cwd",
		Harmless: []string{"WaitMsBeforeAsync"},
	},
	"write_to_file":        {Kind: core.CallEdit, Main: "TargetFile", Content: "CodeContent"},
	"replace_file_content": {Kind: core.CallEdit, Main: "TargetFile", Old: "TargetContent", New: "ReplacementContent"},
	"view_file":            tools.Reads("AbsolutePath"),
	"list_dir":             tools.Reads("DirectoryPath"),
	"grep_search":          {Kind: core.CallSearch, Main: "Query", Folder: "SearchPath"},
	"ask_question":         {Kind: core.CallOther},
}

// usualFields translates a call into the usual format.
func usualFields(f payload.Fields) payload.Fields {
	tool := f.Object("toolCall")
	folders := append(f.Texts("workspacePaths"), f.Text("cwd"))
	usual := payload.Fields{
		"session_id":  f["conversationId"],
		"cwd":         cmp.Or(folders...),
		"model":       f["modelName"],
		"tool_use_id": f["stepIdx"],
		"tool_name":   tool["name"],
		"tool_input":  tool["args"],
	}
	if tool.Text("name") == "call_mcp_tool" {
		args := tool.Object("args")
		usual["tool_name"] = "mcp__" + args.Text("ServerName") + "__" + args.Text("ToolName")
	}
	return usual
}

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.Translate(call, usualFields)
	if err != nil {
		return nil, err
	}
	e := hook.Event(core.Heard, "")
	failure := hook.Text("error")
	switch {
	case hook.Name == "PreInvocation" && hook.Int("invocationNum") == 0:
		e = hook.Event(core.Prompted, hook.Text("lastUserInput"))
	case hook.Name == "PreToolUse" && hook.Text("tool_name") == "ask_question":
		started := toolTable.Event(hook, core.ToolStarted)
		return []core.Event{started, hook.CallEvent(core.AskedInTerminal, started.Call)}, nil
	case hook.Name == "PreToolUse":
		return toolTable.StartWithRequest(hook), nil
	case hook.Name == "PostToolUse":
		events := toolTable.EndEvents(hook, failure, failure != "")
		events[0].Unsure = failure == ""
		return events, nil
	case hook.Name == "Stop" && failure != "":
		e = hook.Event(core.TurnFailed, failure)
	case hook.Name == "Stop" && hook.Fields["fullyIdle"] != false:
		e.Kind = core.TurnDone
		e.Tentative = true
	}
	return []core.Event{e}, nil
}

// Encode implements [adapter.Approver]. An allow prints nothing: Antigravity's "allow" would not skip its own prompt,
// and only silence is known to be neutral.
func (a Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return hookwire.Reply{}
	}
	return a.Refuse(tools.RefusalReason(nil, d))
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "deny", "reason": reason})
}

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "continue", "reason": text})
}

// Brief implements [adapter.MessageReceiver].
func (Agent) Brief(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"injectSteps": []payload.Fields{{"userMessage": text}}})
}

// MostFollowUps implements [adapter.MessageReceiver]. Antigravity does not say which stops come after a follow-up, so
// this cap is never reached.
func (Agent) MostFollowUps() int { return 1 }

func configFolder(host adapter.Host) string { return filepath.Join(host.UserHome, ".gemini", "config") }

// Find implements [adapter.Connector].
func (a Agent) Find(_ context.Context, host adapter.Host) adapter.Installation {
	in := a.Installed(host, configFolder(host), "hooks.json")
	dataFolders, _ := filepath.Glob(filepath.Join(host.UserHome, ".gemini", "antigravity*"))
	in.Found = in.Program != "" || len(dataFolders) > 0
	return in
}

// Patches implements [adapter.Connector]. A hook that times out may deny its call, so the time-out is longer than any
// request lasts.
func (a Agent) Patches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	dialect := shell.Cmd.On(host.System())
	handlers := func(event string) []payload.Fields {
		command := dialect.HookCommand(in.Hook, a.Info.Name, event)
		return []payload.Fields{{"type": "command", "command": command, "timeout": 24 * 60 * 60}}
	}
	forAllTools := func(event string) []payload.Fields {
		return []payload.Fields{{"matcher": "*", "hooks": handlers(event)}}
	}
	hooks := payload.Fields{
		"PreInvocation": handlers("PreInvocation"),
		"PreToolUse":    forAllTools("PreToolUse"),
		"PostToolUse":   forAllTools("PostToolUse"),
		"Stop":          handlers("Stop"),
	}
	return []adapter.Patch{settingsfile.Member(in.SettingsFile, core.ToolServer, hooks)}
}

// Examine implements [adapter.Connector].
func (a Agent) Examine(in adapter.Installation, settings []byte) adapter.Findings {
	_, findings := settingsfile.ParseStrict(in.SettingsFile, settings, a.Info.Label, true)
	return findings
}

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	path := filepath.Join(configFolder(host), "mcp_config.json")
	return mcpconfig.Patches(path, "mcpServers", host, a.Info.Name, payload.Fields{"timeoutSeconds": 3600})
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string { return []string{configFolder(host)} }
