package antigravity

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
