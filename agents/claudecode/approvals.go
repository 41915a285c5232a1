package claudecode

import (
	"cmp"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/translations"
)

// modesAfterPlan are the modes that every account can go on in. Claude Code has the others only in some sessions.
var modesAfterPlan = []string{"acceptEdits", "default"}

// Encode implements [adapter.Approver].
func (Agent) Encode(call hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict != core.Denied {
		decision := map[string]any{"behavior": "allow"}
		if input, needed := answeredInput(call, d.Answers); needed {
			decision["updatedInput"] = input
		}
		if d.Mode != "" {
			decision["updatedPermissions"] = []payload.Fields{{"type": "setMode", "mode": d.Mode, "destination": "session"}}
		}
		return payload.PermissionOutput(decision)
	}
	// A refusal never sets "interrupt", which would kill the running tool if the user has said Yes in the terminal.
	message := cmp.Or(d.Reason, translations.T("deny.noReason"))
	return payload.PermissionOutput(map[string]string{"behavior": "deny", "message": message})
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply { return payload.RefusalOutput(reason) }

// answeredInput returns the tool input that an allow must carry for a question or a plan. Without that input the dialog
// stays open.
func answeredInput(call hookwire.Call, answers []string) (payload.Fields, bool) {
	fields, _ := payload.Parse(call.Payload)
	input := fields.Object("tool_input")
	switch fields.Text("tool_name") {
	case "AskUserQuestion":
		byQuestion := map[string]string{}
		questions := tools.QuestionsIn(input)
		for i, question := range questions[:len(answers)] {
			byQuestion[question.Text] = answers[i]
		}
		input["answers"] = byQuestion
		return input, true
	case "ExitPlanMode":
		return input, true
	}
	return nil, false
}
