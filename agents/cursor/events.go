package cursor

import (
	"cmp"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.Translate(call, usualFields)
	if err != nil {
		return nil, err
	}
	e := hook.Event(core.Alive, "")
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

// usualFields translates a call into the usual format.
func usualFields(f payload.Fields) payload.Fields {
	folders := append(f.Texts("workspace_roots"), f.Text("cwd"))
	return payload.Fields{
		"session_id":  cmp.Or(f.ID("conversation_id"), f.ID("session_id")),
		"cwd":         cmp.Or(folders...),
		"duration_ms": f["duration"],
	}
}
