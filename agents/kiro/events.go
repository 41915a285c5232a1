package kiro

import (
	"cmp"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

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

// usualFields translates a call into the usual format. The names of the older engine's events start with a small
// letter.
func usualFields(f payload.Fields, event string) payload.Fields {
	name := cmp.Or(f.Text("hook_event_name"), event, "?")
	return payload.Fields{
		"hook_event_name": strings.ToUpper(name[:1]) + name[1:],
		"session_id":      cmp.Or(f.ID("session_id"), f.Text("cwd")),
	}
}
