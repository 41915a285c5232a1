package qwen

import (
	"cmp"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	if mode, renamed := modes[hook.Base.Facts.Mode]; renamed {
		hook.Base.Facts.Mode = mode
	}
	e := hook.CommonEvent()
	switch hook.Name {
	case "UserPromptSubmit":
		if hook.Text("prompt") == "" { // this event also comes after every tool, without a prompt
			e.Kind = core.Alive
		}
	case "PermissionRequest":
		e = permissionRequest(hook)
	case "PreToolUse":
		e = toolTable.Event(hook, core.ToolStarted)
	case "PostToolUse":
		return toolEnded(hook), nil
	case "PostToolUseFailure":
		return toolTable.EndEvents(hook, hook.Text("error"), true), nil
	case "Notification":
		switch hook.Text("notification_type") {
		case "permission_prompt":
			e = hook.Event(core.AskedInTerminal, hook.Text("message"))
		case "idle_prompt": // the only sign of Esc, and of the Stop hooks having let the turn end
			e.Kind = core.AtPrompt
			e.FromRecords = true
		}
	case "Stop":
		usage := hook.Event(core.UsageMeasured, "")
		usage.Usage = core.Usage{Context: hook.Int("input_tokens"), Window: hook.Int("context_limit")}
		return []core.Event{e, usage}, nil
	case "StopFailure":
		e = hook.Event(core.TurnFailed, cmp.Or(hook.Text("error_details"), hook.Text("error")))
	}
	return []core.Event{e}, nil
}

// modes has Skerry's name for each permission mode that Qwen Code names differently.
var modes = map[string]string{"auto_edit": "acceptEdits", "auto-edit": "acceptEdits", "yolo": "bypassPermissions"}

func toolEnded(hook payload.Hook) []core.Event {
	result := hook.Object("tool_response")
	events := toolTable.EndEvents(hook, payload.Output(result["llmContent"]), false)
	events[0].Call = tools.WithDiff(events[0].Call, result.Object("returnDisplay").Text("fileDiff"))
	events[0].Unsure = hook.Object("tool_input").Flag("is_background")
	return events
}

func permissionRequest(hook payload.Hook) core.Event {
	e := toolTable.Event(hook, core.Asked)
	e.Wait = core.WaitDialogHidden
	switch e.Call.Tool {
	case "ask_user_question":
		return tools.AsQuestions(e, hook.Object("tool_input"))
	case "exit_plan_mode": // an allow does not skip this dialog
		e.Kind = core.AskedInTerminal
		e.Text = hook.Object("tool_input").Text("plan")
	}
	return e
}
