package cline

import (
	"cmp"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/platform/shell"
)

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
