package gemini

import (
	"skerry/agents/internal/tools"
	"skerry/core"
)

const shellTool = "run_shell_command"

var toolTable = tools.Table{
	shellTool: {Kind: core.CallRun, Main: "command", Folder: "dir_path", Harmless: []string{"is_background"}},
	"replace": {
		Kind:     core.CallEdit,
		Main:     "file_path",
		Old:      "old_string",
		New:      "new_string",
		Harmless: []string{"instruction", "allow_multiple"},
	},
	"write_file":        {Kind: core.CallEdit, Main: "file_path", Content: "content"},
	"read_file":         tools.Reads("file_path"),
	"list_directory":    tools.Reads("dir_path"),
	"glob":              {Kind: core.CallSearch, Main: "pattern", Folder: "dir_path"},
	"grep_search":       {Kind: core.CallSearch, Main: "pattern", Folder: "dir_path"},
	"google_web_search": {Kind: core.CallSearch, Main: "query"},
	"web_fetch":         {Kind: core.CallFetch, Main: "prompt"},
	"write_todos":       {Kind: core.CallPlan, List: "todos", Content: "description"},
	"invoke_agent":      {Kind: core.CallDelegate, Main: "prompt"},
}
