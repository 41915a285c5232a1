package claudecode

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"skerry/agents/payload"
	"skerry/core"
	"skerry/platform/files"
)

// maxCompared is the largest file that is read to show an edit in its place.
const maxCompared = 2 << 20

// plainTools gives each tool's kind and the input field that sums it up.
var plainTools = map[string]struct {
	kind   core.CallKind
	target string
}{
	"Read": {core.CallRead, "file_path"}, "NotebookEdit": {core.CallEdit, "notebook_path"},
	"Grep": {core.CallSearch, "pattern"}, "Glob": {core.CallSearch, "pattern"}, "WebSearch": {core.CallSearch, "query"},
	"WebFetch": {core.CallFetch, "url"},
	"Agent":    {core.CallDelegate, "description"}, "Task": {core.CallDelegate, "description"},
	"TodoWrite": {kind: core.CallPlan}, "TaskCreate": {kind: core.CallPlan}, "TaskUpdate": {kind: core.CallPlan},
	"EnterPlanMode": {kind: core.CallPlan}, "ExitPlanMode": {kind: core.CallPlan},
}

func toolCall(hook payload.Hook) core.Call {
	call, input := payload.ToolCall(hook.Fields)
	switch call.Tool {
	case "Bash", "Monitor", "PowerShell", "Shell":
		call.Foreign = call.Tool == "PowerShell"
		return payload.AsCommand(call, input)
	case "Edit", "Write":
		return asEdit(hook, call, input)
	}
	if tool, ok := plainTools[call.Tool]; ok {
		call.Kind, call.Target = tool.kind, core.Headline(input.Text(tool.target))
		if strings.HasSuffix(tool.target, "_path") {
			call.Target, call.Files = filepath.Base(call.Target), []string{input.Text(tool.target)}
		} else if call.Tool == "Grep" || call.Tool == "Glob" {
			call.Files = searched(call.Tool, input)
		}
	}
	return call
}

// searched gives the folder of a search and, where a pattern picks the files, that pattern.
func searched(tool string, input payload.Fields) []string {
	folder, pattern := cmp.Or(input.Text("path"), "."), input.Text("glob")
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
	call.Kind, call.Target = core.CallEdit, core.Headline(filepath.Base(path))
	change := core.FileChange{Kind: core.FileEdited, Path: path}
	rest := input.Without("file_path", "old_string", "new_string")
	if call.Tool == "Write" {
		rest = input.Without("file_path", "content")
	} else if rest["replace_all"] == false {
		delete(rest, "replace_all")
	}
	switch hook.Name {
	case "PermissionRequest":
		change = proposed(call.Tool, hook.RealPath(path), input)
	case "PostToolUse":
		change.Diff = made(hook.Object("tool_response"), input)
	}
	call.Changes, call.Input = []core.FileChange{change}, rest.Listing()
	call.AsksMore = rest.HasOtherThan("replace_all")
	return call
}

// proposed shows an edit against the file as it is now, or on its own where that cannot be done.
func proposed(tool, path string, input payload.Fields) core.FileChange {
	data, err := files.Read(path, maxCompared)
	current := string(data)
	change := core.FileChange{Kind: core.FileEdited, Path: path}
	old, replacement := input.Text("old_string"), input.Text("new_string")
	switch {
	case tool == "Write":
		change.Diff = core.Diff(current, input.Text("content"))
		if errors.Is(err, fs.ErrNotExist) {
			change.Kind = core.FileCreated
		} else if err != nil {
			change.Kind = core.FileReplaced
		}
	case old != "" && (strings.Count(current, old) == 1 || input.Flag("replace_all") && fits(current, old, replacement)):
		change.Diff = core.Diff(current, strings.ReplaceAll(current, old, replacement))
	default:
		change.Diff = unplaced(old, replacement)
	}
	return change
}

func fits(text, old, replacement string) bool {
	count := strings.Count(text, old)
	return count > 0 && count*len(replacement) <= maxCompared
}

// made shows an edit as Claude Code reports having made it.
func made(response, input payload.Fields) string {
	var diff strings.Builder
	for _, hunk := range response.Objects("structuredPatch") {
		fmt.Fprintf(&diff, "@@ -%d,%d +%d,%d @@\n", hunk.Int("oldStart"), hunk.Int("oldLines"), hunk.Int("newStart"), hunk.Int("newLines"))
		diff.WriteString(strings.Join(hunk.Texts("lines"), "\n") + "\n")
	}
	if diff.Len() > 0 {
		return diff.String()
	}
	return unplaced(input.Text("old_string"), cmp.Or(input.Text("new_string"), input.Text("content")))
}

// unplaced gives a diff without line numbers.
func unplaced(old, replacement string) string {
	var diff strings.Builder
	for _, side := range [...]struct{ sign, text string }{{"-", old}, {"+", replacement}} {
		for line := range strings.Lines(side.text) {
			diff.WriteString(side.sign + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return diff.String()
}
