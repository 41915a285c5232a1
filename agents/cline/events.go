package cline

import (
	"cmp"
	"maps"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/plugin"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// A hook file passes one of these as its event, to say whether it was installed for the terminal or the extension.
const (
	terminalEvent  = "Terminal"
	extensionEvent = "Extension"
)

const extensionLabel = "Cline in VS Code"

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	switch call.Event {
	case extensionEvent:
		return decodeExtension(call)
	case terminalEvent:
		return decodeTerminal(call)
	}
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	hook = normalise(hook)
	events := plugin.Events(hook, toolTable)
	if e := events[0]; e.Kind == core.ToolStarted && e.Call.Tool == "ask_question" {
		e.Kind = core.AskedInTerminal
		e.Text = hook.Object("tool_input").Text("question")
		events = append(events, e)
	}
	return events, nil
}

// decodeTerminal decodes a call from the terminal's hook file, which runs before each tool.
func decodeTerminal(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.Translate(call, terminalFields)
	if err != nil {
		return nil, err
	}
	hook = normalise(hook)
	e := toolTable.OptionalRequest(hook, core.WaitDialogHidden)
	if hook.Flag("several") {
		e.Call.AsksMore = true // once commands are joined, a quote or a comment in one could hide the next
	}
	return []core.Event{e}, nil
}

// terminalFields translates a call from the terminal's hook file into the usual format.
func terminalFields(f payload.Fields) payload.Fields {
	tool := f.Object("tool_call")
	return payload.Fields{
		"session_id":  f.Object("sessionContext")["rootSessionId"],
		"cwd":         cmp.Or(f.Texts("workspaceRoots")...),
		"agent_id":    nil,
		"tool_name":   tool["name"],
		"tool_input":  tool["input"],
		"tool_use_id": tool["id"],
	}
}

// decodeExtension decodes a call from one of the extension's hook files. The terminal runs those files too, and its
// calls are ignored.
func decodeExtension(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.Translate(call, extensionFields)
	if err != nil {
		return nil, err
	}
	if fromTerminal := hook.Fields["sessionContext"] != nil; fromTerminal {
		return nil, nil
	}
	hook.Base.Facts.Label = extensionLabel
	return plugin.Events(normalise(hook), toolTable), nil
}

// extensionFields translates a call from the extension into the usual format.
func extensionFields(f payload.Fields) payload.Fields {
	tool := f.Object("preToolUse")
	if tool == nil {
		tool = f.Object("postToolUse")
	}
	// The extension sends every parameter as a string, so the lists have to be parsed.
	input := maps.Clone(tool.Object("parameters"))
	for _, name := range []string{"commands", "files"} {
		if parsed, err := payload.Parse([]byte(`{"list":` + input.Text(name) + "}")); err == nil {
			input[name] = parsed["list"]
		}
	}
	event := f.Text("hookName")
	switch event {
	case "TaskComplete":
		event = "Stop"
	case "TaskCancel":
		event = "Interrupt"
	}
	return payload.Fields{
		"hook_event_name":        event,
		"session_id":             f["taskId"],
		"cwd":                    cmp.Or(f.Texts("workspaceRoots")...),
		"agent_id":               nil,
		"prompt":                 f.Object("userPromptSubmit")["prompt"],
		"tool_name":              tool["toolName"],
		"tool_input":             map[string]any(input),
		"tool_response":          tool["result"],
		"failed":                 tool["success"] == false,
		"last_assistant_message": f.Object("taskComplete").Object("taskMetadata")["result"],
	}
}
