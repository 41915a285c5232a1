// Package copilot is the adapter for GitHub Copilot CLI.
package copilot

import (
	"cmp"
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/tools"
	"skerry/agents/internal/transcript"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/lazy"
)

// Agent is the adapter.
type Agent struct {
	program.Starter
	program.Keys
	transcript.DeliveryChecker
}

// New makes it.
func New() Agent {
	return Agent{Keys: program.Keys{ReadPrompt: readPrompt, Escapes: 2}, Starter: program.Starter{
		Command: program.Command{
			Info: core.Identity{
				Name:  "copilot-cli",
				Label: "Copilot CLI",
				Chip:  "Co",
			},
			Name:         "copilot",
			PathPattern:  lazy.Regexp(`/@github/copilot[\w-]*/`),
			HeadlessArgs: []string{"-p", "--prompt"},
		},
		TaskFlag:   "--interactive=",
		ModelFlag:  "--model=",
		NewIDFlag:  "--session-id",
		ResumeFlag: "--resume=",
		Modes: []program.Mode{
			{Name: "plan", Args: []string{"--plan"}},
			{Name: "bypassPermissions", Args: []string{"--allow-all"}},
		},
		Gates: program.Gates{{`use /login`, "gate.login"}, {`Do you want to`, "gate.question"}},
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{
		Tested:    "1.0.102",
		Sessions:  true,
		Steps:     true,
		Edits:     true,
		Tokens:    true,
		Waiting:   true,
		Approvals: core.ApprovalsOptional,
	}
}

var toolTable = tools.Table{
	"bash":       {Kind: core.CallRun, Main: "command", Harmless: []string{"initial_wait", "mode", "shellId"}},
	"powershell": {Kind: core.CallRun, Main: "command", Harmless: []string{"initial_wait", "mode", "shellId"}},
	"create": {
		Kind:    core.CallEdit,
		Main:    "path",
		Content: "file_text",
	},
	"edit": {Kind: core.CallEdit, Main: "path", Old: "old_str", New: "new_str"},
	"apply_patch": {
		Kind:  core.CallEdit,
		Main:  "input",
		Patch: true,
	},
	"view":      tools.Reads("path"),
	"grep":      tools.Search,
	"glob":      tools.Search,
	"web_fetch": {Kind: core.CallFetch, Main: "url"},
	"task":      {Kind: core.CallDelegate, Main: "description"},
}

var exitCode = lazy.Regexp(`exit code (\d+)>\s*\z`)

// parseHook puts a payload into the usual envelope. A subagent's events are under its own id, so they get their parent's.
func parseHook(call hookwire.Call) (payload.Hook, error) {
	return payload.Translate(call, func(f payload.Fields) payload.Fields {
		input := f["toolArgs"]
		if text, encoded := input.(string); encoded {
			if decoded, err := payload.Parse([]byte(text)); err == nil {
				input = map[string]any(decoded)
			}
		}
		if input == nil {
			input = f["toolInput"]
		}
		session := cmp.Or(f.ID("parentAgentId"), f.ID("sessionId"))
		home := cmp.Or(call.Env["COPILOT_HOME"], filepath.Join(call.Env["HOME"], ".copilot"))
		return payload.Fields{
			"hook_event_name": call.Event,
			"session_id":      session,
			"agent_id":        f["agentId"],
			"tool_name":       f["toolName"],
			"tool_input":      input,
			"transcript_path": cmp.Or(
				f.Text("transcriptPath"),
				filepath.Join(home, "session-state", filepath.Base(session), "events.jsonl"),
			),
		}
	})
}

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := parseHook(call)
	if err != nil {
		return nil, err
	}
	e := hook.Event(core.Heard, "")
	switch result := hook.Object("toolResult"); hook.Name {
	case "sessionStart": // it comes with the first prompt, even after that
	case "sessionEnd":
		if hook.Text("reason") != "complete" { // or the process's end tells of it
			e.Kind = core.SessionEnded
		}
	case "userPromptSubmitted":
		if e.Subagent == "" {
			e = hook.Event(core.Prompted, hook.Text("prompt"))
		}
	case "preToolUse":
		e = toolTable.Event(hook, core.ToolStarted)
	case "permissionRequest":
		if !allowsAll(hook.Text("transcript_path")) {
			e = permissionRequest(hook)
		}
	case "postToolUse":
		output := result.Text("textResultForLlm")
		exit := exitCode.FindStringSubmatch(output)
		events := toolTable.EndEvents(hook, output, result.Text("resultType") == "failure" || exit != nil && exit[1] != "0")
		events[0].Unsure = events[0].Call.Kind == core.CallRun && exit == nil
		return withFingerprint(events...), nil
	case "postToolUseFailure":
		return withFingerprint(toolTable.EndEvents(hook, hook.Text("error"), true)...), nil
	case "notification":
		if kind := hook.Text("notification_type"); kind == "permission_prompt" || kind == "elicitation_dialog" {
			e = hook.Event(core.AskedInTerminal, hook.Text("message"))
		}
	case "agentStop":
		if e.Subagent == "" {
			e = hook.Event(core.TurnDone, "") // its record has the reply only later
			e.Continued = hook.Flag("stop_hook_active")
			e.Tentative = true
		}
	case "preCompact":
		if hook.Text("trigger") == "manual" { // any other runs in the background
			e.Kind = core.Compacting
			e.Manual = true
		}
	case "subagentStart":
		e = hook.Event(core.SubagentStarted, hook.Text("agentType"))
	case "subagentStop":
		e = hook.Event(core.SubagentStopped, hook.Text("response"))
	}
	return withFingerprint(e), nil
}

// withFingerprint lets a request be paired with its call, though the two name the tool and its fields differently.
func withFingerprint(events ...core.Event) []core.Event {
	switch call := &events[0].Call; {
	case call.Command != "":
		call.Fingerprint = core.Digest(call.Tool, call.Command)
		call.Foreign = call.Tool == "powershell"
	case len(call.Changes) == 1:
		call.Fingerprint = core.Digest(filepath.Base(call.Changes[0].Path))
	case call.Tool != "":
		call.Fingerprint = core.Digest(strings.Replace(call.Tool, "/", "-", 1), call.Input)
	}
	return events
}

// permissionRequest is for a person only, since an allow here overrides Copilot's own deny rules.
func permissionRequest(hook payload.Hook) core.Event {
	e := toolTable.OptionalRequest(hook, core.WaitHides)
	input := hook.Object("tool_input")
	if path, diff := input.Text(
		"file_path",
	), input.Text(
		"diff",
	); e.Call.Tool == "edit" && path != "" && strings.Count(diff, "\ndiff --git ") == 1 &&
		strings.Contains(diff, "\n@@") {
		change := core.FileChange{Kind: core.FileEdited, Path: hook.RealPath(path)}
		if strings.Contains(diff, "\ncreate file mode ") {
			change.Kind = core.FileCreated
		} else if strings.Contains(diff, "\ndeleted file mode ") {
			change.Kind = core.FileDeleted
		}
		e.Call.Kind, e.Call.Target, e.Call.Changes, e.Call.Input = core.CallEdit, core.Headline(
			filepath.Base(path),
		), []core.FileChange{
			change,
		}, input.Without("file_path", "diff").
			Listing()
		e.Call = tools.WithDiff(e.Call, diff)
	}
	e.Call.ByHand = true
	return e
}

// Encode implements [adapter.Approver].
func (Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return payload.Reply(payload.Fields{"behavior": "allow"})
	}
	return payload.Reply(payload.Fields{"behavior": "deny", "message": tools.RefusalReason(nil, d)})
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"permissionDecision": "deny", "permissionDecisionReason": reason})
}

// FollowUp implements [adapter.MessageReceiver].
func (Agent) FollowUp(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "block", "reason": text})
}

// Brief implements [adapter.MessageReceiver].
func (Agent) Brief(text string) hookwire.Reply {
	return payload.Reply(payload.Fields{"additionalContext": text})
}

// MostFollowUps implements [adapter.MessageReceiver]. It drops the ninth.
func (Agent) MostFollowUps() int { return 8 }

// OneAtATime implements [adapter.SingleConversation].
func (Agent) OneAtATime() {}
