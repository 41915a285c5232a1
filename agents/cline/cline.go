// Package cline is the adapter for Cline, in its terminal and in VS Code. The extension follows its source, and has not been run.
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

// What a hook file says that it is for.
const (
	terminalEvent  = "Terminal"
	extensionEvent = "Extension"
)

const extensionLabel = "Cline in VS Code"

// Agent is the adapter.
type Agent struct {
	program.Starter
	plugin.Channel
}

// New makes it.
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
			{
				Name: "default",
				Args: []string{"--auto-approve", "false"},
			},
			{Name: "plan", Args: []string{"--plan"}},
			{Name: "bypassPermissions", Args: []string{"--auto-approve", "true"}},
		},
		Env: []string{"CLINE_SESSION_BACKEND_MODE=local"}, // under its daemon, the session would not be this terminal's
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
	"run_commands": tools.Shell,
	"editor":       {Kind: core.CallEdit, Main: "path", Old: "old_text", New: "new_text", Content: "new_text"},
	"apply_patch": {
		Kind:  core.CallEdit,
		Main:  "input",
		Patch: true,
	},
	"read_files": {Kind: core.CallRead, Main: "path", List: "more"},
	"search_codebase": {
		Kind: core.CallSearch,
	},
	"ask_question":    {Kind: core.CallOther},
	"submit_and_exit": {Kind: core.CallOther},
}

// commandsIn takes every shape that Cline does: a line, a program with its arguments, or a list of either.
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

func pathsIn(value any) (paths []any) {
	switch value := value.(type) {
	case string:
		return []any{value}
	case []any:
		for _, item := range value {
			paths = append(paths, pathsIn(item)...)
		}
	case map[string]any:
		return pathsIn(
			[]any{value["files"], value["file_paths"], value["paths"], value["path"], value["file_path"], value["filePath"]},
		)
	}
	return paths
}

// normalise gives commands as the lines of one, and files by their paths.
func normalise(hook payload.Hook) payload.Hook {
	input := hook.Object("tool_input")
	if lines := commandsIn(hook.Fields["tool_input"]); hook.Text("tool_name") == "run_commands" && len(lines) > 0 {
		whole := map[string]any{"command": strings.Join(lines, "\n")}
		if len(input) != 1 || len(input.Texts("commands")) != len(lines) { // so it is shown, and no rule allows it
			whole["as_given"] = hook.Fields["tool_input"]
		}
		hook.Fields["tool_input"], hook.Fields["several"] = whole, len(lines) > 1
	} else if paths := pathsIn(hook.Fields["tool_input"]); hook.Text("tool_name") == "read_files" && len(paths) > 0 {
		hook.Fields["tool_input"] = map[string]any{"path": paths[0], "more": paths[1:]}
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

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	if call.Event == extensionEvent {
		return decodeExtension(call)
	}
	hook, err := payload.Translate(call, func(f payload.Fields) payload.Fields {
		if call.Event != terminalEvent {
			return nil
		}
		tool := f.Object("tool_call")
		return payload.Fields{
			"session_id":  f.Object("sessionContext")["rootSessionId"],
			"cwd":         cmp.Or(f.Texts("workspaceRoots")...),
			"agent_id":    nil,
			"tool_name":   tool["name"],
			"tool_input":  tool["input"],
			"tool_use_id": tool["id"],
		}
	})
	if err != nil {
		return nil, err
	}
	hook = normalise(hook)
	if call.Event == terminalEvent {
		e := toolTable.OptionalRequest(hook, core.WaitHides)
		e.Call.AsksMore = e.Call.AsksMore || hook.Flag("several") // as lines, a quote or a comment in one could hide the next
		return []core.Event{e}, nil
	}
	events := plugin.Events(hook, toolTable)
	if e := events[0]; e.Kind == core.ToolStarted && e.Call.Tool == "ask_question" {
		e.Kind, e.Text = core.AskedInTerminal, hook.Object("tool_input").Text("question")
		events = append(events, e)
	}
	return events, nil
}

// decodeExtension passes over the terminal's calls, since that runs the extension's hooks too.
func decodeExtension(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.Translate(call, func(f payload.Fields) payload.Fields {
		tool := f.Object("preToolUse")
		if tool == nil {
			tool = f.Object("postToolUse")
		}
		input := maps.Clone(tool.Object("parameters"))
		for name := range input { // every value comes as text
			if list, err := payload.Parse(
				[]byte(`{"list":` + input.Text(name) + "}"),
			); err == nil &&
				(name == "commands" || name == "files") {
				input[name] = list["list"]
			}
		}
		return payload.Fields{
			"session_id":             f["taskId"],
			"cwd":                    cmp.Or(f.Texts("workspaceRoots")...),
			"agent_id":               nil,
			"prompt":                 f.Object("userPromptSubmit")["prompt"],
			"tool_name":              tool["toolName"],
			"tool_input":             map[string]any(input),
			"tool_response":          tool["result"],
			"failed":                 tool["success"] == false,
			"last_assistant_message": f.Object("taskComplete").Object("taskMetadata")["result"],
			"hook_event_name": cmp.Or(
				map[string]string{"TaskComplete": "Stop", "TaskCancel": "Interrupt"}[f.Text("hookName")],
				f.Text("hookName"),
			),
		}
	})
	if err != nil || hook.Fields["sessionContext"] != nil {
		return nil, err
	}
	hook.Base.Facts.Label = extensionLabel
	return plugin.Events(normalise(hook), toolTable), nil
}

// Encode implements [adapter.Approver]. The hook file can only wait, and the plugin then collects the decision.
func (Agent) Encode(hookwire.Call, core.Decision) hookwire.Reply { return hookwire.Reply{} }

// Collect implements [adapter.DecisionCollector].
func (a Agent) Collect(d core.Decision) hookwire.Reply { return a.Channel.Encode(hookwire.Call{}, d) }

// Refuse implements [adapter.Approver], for the plugin and for the extension, whose turn it ends.
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"verdict": core.Denied, "reason": reason, "cancel": true, "errorMessage": reason})
}

// Halt implements [adapter.NextToolStopper].
func (Agent) Halt(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"stop": true, "cancel": true, "errorMessage": reason})
}

// Listens implements [adapter.SelectiveReceiver].
func (Agent) Listens(session core.Session) bool { return session.Label != extensionLabel }
