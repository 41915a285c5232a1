package qwen

import (
	"skerry/agents/internal/tools"
	"skerry/core"
)

var toolTable = tools.Table{
	"run_shell_command": {
		Kind:     core.CallRun,
		Main:     "command",
		Folder:   "directory",
		Harmless: []string{"is_background", "timeout"},
	},
	"edit": {
		Kind:     core.CallEdit,
		Main:     "file_path",
		Old:      "old_string",
		New:      "new_string",
		Harmless: []string{"replace_all"},
	},
	"write_file":     {Kind: core.CallEdit, Main: "file_path", Content: "content"},
	"read_file":      tools.Reads("file_path"),
	"list_directory": tools.Reads("path"),
	"glob":           tools.Search,
	"grep_search":    tools.Search,
	"web_fetch":      {Kind: core.CallFetch, Main: "url"},
	"agent":          {Kind: core.CallDelegate, Main: "description"},
	"todo_write":     {Kind: core.CallPlan, List: "todos", Content: "content"},
	"exit_plan_mode": {Kind: core.CallPlan},
}
