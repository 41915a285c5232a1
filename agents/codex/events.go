package codex

import (
	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	switch hook.Name {
	case "PreToolUse":
		return toolStarted(hook), nil
	case "PermissionRequest":
		e := hook.CallEvent(core.Asked, toolCall(hook))
		e.Wait = core.WaitDialogHidden
		return []core.Event{e}, nil
	case "PostToolUse":
		finished := hook.Finished(toolCall(hook))
		finished.Unsure = finished.Call.Kind == core.CallRun // only the transcript has its exit status
		return []core.Event{finished}, nil
	case "Interrupt":
		return []core.Event{hook.Event(core.Interrupted, "")}, nil
	}
	return []core.Event{hook.CommonEvent()}, nil
}

func toolStarted(hook payload.Hook) []core.Event {
	started := hook.CallEvent(core.ToolStarted, toolCall(hook))
	input := hook.Object("tool_input")
	switch {
	case started.Call.Tool == "update_plan" && started.Subagent == "":
		plan := hook.Event(core.PlanSet, "")
		plan.Plan = payload.Plan(input.Objects("plan"), "step")
		return []core.Event{started, plan}
	case started.Call.Tool == "request_user_input":
		question := hook.CallEvent(core.AskedInTerminal, started.Call)
		question.Text = payload.FirstQuestion(input)
		return []core.Event{started, question}
	}
	return []core.Event{started}
}

func toolEnded(call core.Call, output string, failed bool) core.Event {
	if failed {
		call.Changes = nil
		return core.Event{Kind: core.ToolFailed, Call: call, Text: output}
	}
	return core.Event{Kind: core.ToolFinished, Call: call, Text: output}
}
