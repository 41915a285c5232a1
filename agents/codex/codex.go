// Package codex is the adapter for OpenAI's Codex.
package codex

import (
	"cmp"
	"slices"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
	"skerry/translations"
)

// Agent is the adapter for Codex.
type Agent struct{}

// Identity implements [adapter.Agent].
func (Agent) Identity() core.Identity {
	return core.Identity{Name: "codex", Label: "Codex", Chip: "CX"}
}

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
		e.Wait = core.WaitHides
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

func toolCall(hook payload.Hook) core.Call {
	call, input := payload.ToolCall(hook.Fields)
	switch call.Tool {
	case "Bash":
		call = tools.Bash.AsCommand(call, input)
		// For network access, Codex writes the description itself, and it names the host that is being asked for.
		if strings.HasPrefix(call.Reason, "network-access") {
			call.Input = input.Without("command").Listing()
			call.Reason = ""
			call.AsksMore = true
		}
	case "apply_patch":
		call = tools.AsPatch(hook, call, input, "command")
	case "update_plan":
		call.Kind = core.CallPlan
		call.Target = ""
	case "spawn_agent":
		call.Kind = core.CallDelegate
		call.Target = core.Headline(input.Text("message"))
	}
	return call
}

// Encode implements [adapter.Approver]. Any field beyond these makes Codex discard the answer.
func (Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	decision := struct {
		Behavior string `json:"behavior"`
		Message  string `json:"message,omitempty"`
	}{Behavior: "allow"}
	if d.Verdict != core.Allowed {
		decision.Behavior = "deny"
		decision.Message = cmp.Or(strings.TrimSpace(d.Reason), translations.T("deny.noReason"))
	}
	return payload.PermissionOutput(decision)
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply { return payload.RefusalOutput(reason) }

// Locate implements [adapter.ProcessLocator]. By default one background app-server runs
// every terminal's turns, with the environment of whichever terminal started it.
func (Agent) Locate(_ hookwire.Call, ancestors []process.Info) core.Runner {
	if len(ancestors) == 0 {
		return core.Runner{}
	}
	parent := ancestors[0]
	if !parent.Named("codex") && !strings.HasPrefix(parent.Program, "codex-") {
		return core.Runner{}
	}
	return core.Runner{
		ID:         parent.ID,
		Recognised: true,
		Shared:     slices.Contains(parent.Args, "app-server") || parent.Named("codex-app-server"),
		Unattended: len(parent.Args) > 1 && parent.Args[1] == "exec",
	}
}
