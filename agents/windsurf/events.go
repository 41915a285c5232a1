package windsurf

import (
	"cmp"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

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
