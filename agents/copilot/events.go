package copilot

import (
	"cmp"
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/lazy"
)

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := parseHook(call)
	if err != nil {
		return nil, err
	}
	e := hook.Event(core.Alive, "")
	switch hook.Name {
	case "sessionStart": // ignored, because it comes only with the first prompt, or even after it
	case "sessionEnd":
		if hook.Text("reason") != "complete" { // after "complete", the end of the process reports the session's end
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
		return withFingerprint(toolEnded(hook)...), nil
	case "postToolUseFailure":
		return withFingerprint(toolTable.EndEvents(hook, hook.Text("error"), true)...), nil
	case "notification":
		if kind := hook.Text("notification_type"); kind == "permission_prompt" || kind == "elicitation_dialog" {
			e = hook.Event(core.AskedInTerminal, hook.Text("message"))
		}
	case "agentStop":
		if e.Subagent == "" {
			e = hook.Event(core.TurnDone, "") // the reply is written to the transcript only later
			e.Continued = hook.Flag("stop_hook_active")
			e.Tentative = true
		}
	case "preCompact":
		if hook.Text("trigger") == "manual" { // an automatic compaction runs in the background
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

var exitCode = lazy.Regexp(`exit code (\d+)>\s*\z`)

// parseHook translates a call into the usual format. A subagent's events come under its own session id, which is
// replaced with its parent's.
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
		defaultTranscript := filepath.Join(home, "session-state", filepath.Base(session), "events.jsonl")
		return payload.Fields{
			"hook_event_name": call.Event,
			"session_id":      session,
			"agent_id":        f["agentId"],
			"tool_name":       f["toolName"],
			"tool_input":      input,
			"transcript_path": cmp.Or(f.Text("transcriptPath"), defaultTranscript),
		}
	})
}

// toolEnded decodes the end of a call. A command's exit code is only in the text of its output.
func toolEnded(hook payload.Hook) []core.Event {
	result := hook.Object("toolResult")
	output := result.Text("textResultForLlm")
	exit := exitCode.FindStringSubmatch(output)
	failed := result.Text("resultType") == "failure" || exit != nil && exit[1] != "0"
	events := toolTable.EndEvents(hook, output, failed)
	events[0].Unsure = events[0].Call.Kind == core.CallRun && exit == nil
	return events
}

// withFingerprint gives the first event's call a fingerprint that is the same for a request and for its call, although
// the two name the tool and its fields differently.
func withFingerprint(events ...core.Event) []core.Event {
	call := &events[0].Call
	switch {
	case call.Command != "":
		call.Fingerprint = core.Digest(call.Tool, call.Command)
		call.WindowsShell = call.Tool == "powershell"
	case len(call.Changes) == 1:
		call.Fingerprint = core.Digest(filepath.Base(call.Changes[0].Path))
	case call.Tool != "":
		call.Fingerprint = core.Digest(strings.Replace(call.Tool, "/", "-", 1), call.Input)
	}
	return events
}

// permissionRequest returns a request that only a person may answer, because an allow overrides Copilot's own deny
// rules.
func permissionRequest(hook payload.Hook) core.Event {
	e := toolTable.OptionalRequest(hook, core.WaitDialogHidden)
	input := hook.Object("tool_input")
	path := input.Text("file_path")
	diff := input.Text("diff")
	editsOneFile := strings.Count(diff, "\ndiff --git ") == 1 && strings.Contains(diff, "\n@@")
	if e.Call.Tool == "edit" && path != "" && editsOneFile {
		change := core.FileChange{Kind: core.FileEdited, Path: hook.RealPath(path)}
		if strings.Contains(diff, "\ncreate file mode ") {
			change.Kind = core.FileCreated
		} else if strings.Contains(diff, "\ndeleted file mode ") {
			change.Kind = core.FileDeleted
		}
		e.Call.Kind = core.CallEdit
		e.Call.Target = core.FirstLine(filepath.Base(path))
		e.Call.Changes = []core.FileChange{change}
		e.Call.Input = input.Without("file_path", "diff").Listing()
		e.Call = tools.WithDiff(e.Call, diff)
	}
	e.Call.NeedsPerson = true
	return e
}
