// Package cline is the adapter for Cline, in its terminal and in VS Code. The support for the extension follows Cline's
// source, and has not been run.
package cline

import (
	"cmp"
	"maps"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/plugin"
	"skerry/agents/internal/program"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/lazy"
	"skerry/platform/shell"
)

// A hook file passes one of these as its event, to say whether it was installed for the terminal or the extension.
const (
	terminalEvent  = "Terminal"
	extensionEvent = "Extension"
)

const extensionLabel = "Cline in VS Code"

// Agent is the adapter for Cline.
type Agent struct {
	program.Starter
	plugin.Channel
}

// New returns the adapter.
func New() Agent {
	return Agent{Starter: program.Starter{
		Command: program.Command{
			Info:        core.Identity{Name: "cline", Label: "Cline", Chip: "Cl"},
			Name:        "cline",
			PathPattern: lazy.Regexp(`/\.cline$`),
		},
		FirstArgs:  []string{"--tui"},
		TaskFlag:   "--",
		ModelFlag:  "--model",
		ResumeFlag: "--id",
		Modes: []program.Mode{
			{Name: "default", Args: []string{"--auto-approve", "false"}},
			{Name: "plan", Args: []string{"--plan"}},
			{Name: "bypassPermissions", Args: []string{"--auto-approve", "true"}},
		},
		// Under Cline's daemon, the session would not belong to this terminal.
		Env: []string{"CLINE_SESSION_BACKEND_MODE=local"},
	}}
}

// Traits implements [adapter.Connector].
func (Agent) Traits() core.Traits {
	return core.Traits{
		Tested:    "3.0.65",
		Sessions:  true,
		Steps:     true,
		Edits:     true,
		Tokens:    true,
		Approvals: core.ApprovalsOptional,
	}
}

var toolTable = tools.Table{
	"run_commands":    tools.Shell,
	"editor":          {Kind: core.CallEdit, Main: "path", Old: "old_text", New: "new_text", Content: "new_text"},
	"apply_patch":     {Kind: core.CallEdit, Main: "input", Patch: true},
	"read_files":      {Kind: core.CallRead, Main: "path", List: "more"},
	"search_codebase": {Kind: core.CallSearch},
	"ask_question":    {Kind: core.CallOther},
	"submit_and_exit": {Kind: core.CallOther},
}

// commandsIn returns the commands in every shape that Cline accepts: a line, a program with its arguments, or a list of
// either.
func commandsIn(value any) (lines []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			lines = append(lines, commandsIn(item)...)
		}
	case map[string]any:
		f := payload.Fields(value)
		if f["args"] == nil {
			return commandsIn([]any{f["commands"], f["command"], f["cmd"]})
		}
		words := append([]string{f.Text("command")}, f.Texts("args")...)
		for i, word := range words {
			words[i] = shell.Quote(word)
		}
		return []string{strings.Join(words, " ")}
	}
	return lines
}

// pathsIn returns the paths in the input of read_files, which has as many shapes.
func pathsIn(value any) (paths []any) {
	switch value := value.(type) {
	case string:
		return []any{value}
	case []any:
		for _, item := range value {
			paths = append(paths, pathsIn(item)...)
		}
	case map[string]any:
		for _, name := range []string{"files", "file_paths", "paths", "path", "file_path", "filePath"} {
			paths = append(paths, pathsIn(value[name])...)
		}
	}
	return paths
}

// normalise rewrites a hook's tool input and results into the shapes that toolTable reads.
func normalise(hook payload.Hook) payload.Hook {
	switch hook.Text("tool_name") {
	case "run_commands":
		joinCommands(hook.Fields)
	case "read_files":
		if paths := pathsIn(hook.Fields["tool_input"]); len(paths) > 0 {
			hook.Fields["tool_input"] = map[string]any{"path": paths[0], "more": paths[1:]}
		}
	}
	if results := hook.Objects("tool_response"); len(results) > 0 {
		var texts []any
		for _, result := range results {
			texts = append(texts, cmp.Or(result.Text("result"), result.Text("error")))
			hook.Fields["failed"] = hook.Flag("failed") || result["success"] == false
		}
		hook.Fields["tool_response"] = texts
	}
	return hook
}

// joinCommands rewrites the input of run_commands as one command, with a line for each of the commands.
func joinCommands(f payload.Fields) {
	lines := commandsIn(f["tool_input"])
	if len(lines) == 0 {
		return
	}
	joined := map[string]any{"command": strings.Join(lines, "\n")}
	input := f.Object("tool_input")
	isPlainList := len(input) == 1 && len(input.Texts("commands")) == len(lines)
	if !isPlainList {
		joined["as_given"] = f["tool_input"] // the extra field shows the original, and keeps rules from allowing the call
	}
	f["tool_input"] = joined
	f["several"] = len(lines) > 1
}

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
	e := toolTable.OptionalRequest(hook, core.WaitHides)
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

// Encode implements [adapter.Approver]. The hook file can only wait, and the plugin then collects the decision.
func (Agent) Encode(hookwire.Call, core.Decision) hookwire.Reply { return hookwire.Reply{} }

// Collect implements [adapter.DecisionCollector].
func (a Agent) Collect(d core.Decision) hookwire.Reply { return a.Channel.Encode(hookwire.Call{}, d) }

// Refuse implements [adapter.Approver]. The reply has the fields of both the plugin and the extension. In the
// extension, a refusal ends the turn.
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"verdict": core.Denied, "reason": reason, "cancel": true, "errorMessage": reason})
}

// Halt implements [adapter.NextToolStopper].
func (Agent) Halt(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"stop": true, "cancel": true, "errorMessage": reason})
}

// Listens implements [adapter.SelectiveReceiver].
func (Agent) Listens(session core.Session) bool { return session.Label != extensionLabel }
