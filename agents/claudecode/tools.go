package claudecode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/platform/files"
)

// plainTools has the kind of each simple tool, and the input field that sums up a call.
var plainTools = map[string]struct {
	kind   core.CallKind
	target string
}{
	"Read":          {core.CallRead, "file_path"},
	"NotebookEdit":  {core.CallEdit, "notebook_path"},
	"Grep":          {core.CallSearch, "pattern"},
	"Glob":          {core.CallSearch, "pattern"},
	"WebSearch":     {core.CallSearch, "query"},
	"WebFetch":      {core.CallFetch, "url"},
	"Agent":         {core.CallDelegate, "description"},
	"Task":          {core.CallDelegate, "description"},
	"TodoWrite":     {kind: core.CallPlan},
	"TaskCreate":    {kind: core.CallPlan},
	"TaskUpdate":    {kind: core.CallPlan},
	"EnterPlanMode": {kind: core.CallPlan},
	"ExitPlanMode":  {kind: core.CallPlan},
}

func toolCall(hook payload.Hook) core.Call {
	switch hook.Text("tool_name") {
	case "Bash", "Monitor", "PowerShell", "Shell":
		call, input := payload.UnlistedCall(hook.Fields)
		call = tools.Bash.AsCommand(call, input)
		call.WindowsShell = call.Tool == "PowerShell"
		call.Bash = call.Tool == "Bash" && runtime.GOOS == "windows"
		return call
	}
	call, input := payload.ToolCall(hook.Fields)
	if call.Tool == "Edit" || call.Tool == "Write" {
		return asEdit(hook, call, input)
	}
	tool, known := plainTools[call.Tool]
	if !known {
		return call
	}
	target := input.Text(tool.target)
	call.Kind = tool.kind
	call.Target = core.FirstLine(target)
	if strings.HasSuffix(tool.target, "_path") {
		call.Target = filepath.Base(call.Target)
		call.Files = []string{target}
	} else if call.Tool == "Grep" || call.Tool == "Glob" {
		call.Files = searchedPaths(call.Tool, input)
	}
	return call
}

// searchedPaths returns the folder of a search and, where a pattern picks the files, that pattern.
func searchedPaths(tool string, input payload.Fields) []string {
	folder := cmp.Or(input.Text("path"), ".")
	pattern := input.Text("glob")
	if tool == "Glob" {
		pattern = input.Text("pattern")
	}
	if pattern == "" {
		return []string{folder}
	}
	return []string{folder, files.Under(folder, pattern)}
}

func asEdit(hook payload.Hook, call core.Call, input payload.Fields) core.Call {
	path := input.Text("file_path")
	if path == "" {
		return call
	}
	call.Kind = core.CallEdit
	call.Target = core.FirstLine(filepath.Base(path))
	change := core.FileChange{Kind: core.FileEdited, Path: path}
	rest := input.Without("file_path", "old_string", "new_string")
	if call.Tool == "Write" {
		rest = input.Without("file_path", "content")
	} else if rest["replace_all"] == false {
		delete(rest, "replace_all")
	}
	switch hook.Name {
	case "PermissionRequest":
		change = editIn(call.Tool, input).Proposed(hook.RealPath(path))
	case "PostToolUse":
		change.Diff = reportedDiff(hook.Object("tool_response"), input)
	}
	call.Changes = []core.FileChange{change}
	call.Input = rest.Listing()
	call.AsksMore = rest.HasOtherThan("replace_all")
	return call
}

func editIn(tool string, input payload.Fields) tools.Edit {
	if tool == "Write" {
		return tools.Edit{New: input.Text("content"), Whole: true}
	}
	return tools.Edit{Old: input.Text("old_string"), New: input.Text("new_string"), Everywhere: input.Flag("replace_all")}
}

// reportedDiff returns the diff that Claude Code reports for an edit, or else makes one from the edit's input.
func reportedDiff(response, input payload.Fields) string {
	var diff strings.Builder
	for _, hunk := range response.Objects("structuredPatch") {
		fmt.Fprintf(&diff, "@@ -%d,%d", hunk.Int("oldStart"), hunk.Int("oldLines"))
		fmt.Fprintf(&diff, " +%d,%d @@\n", hunk.Int("newStart"), hunk.Int("newLines"))
		diff.WriteString(strings.Join(hunk.Texts("lines"), "\n") + "\n")
	}
	if diff.Len() > 0 {
		return diff.String()
	}
	edit := tools.Edit{Old: input.Text("old_string"), New: cmp.Or(input.Text("new_string"), input.Text("content"))}
	return edit.PlainDiff()
}
