package kiro

import (
	"skerry/agents/internal/tools"
	"skerry/core"
)

var toolTable = tools.Table{
	"execute_bash": {Kind: core.CallRun, Main: "command", Folder: "cwd", Harmless: []string{"summary", "timeout"}},
	"fs_write":     {Kind: core.CallEdit, Main: "path", Content: "text"},
	"str_replace":  {Kind: core.CallEdit, Main: "path", Old: "oldStr", New: "newStr"},
	"read_file":    tools.Reads("path"),
	"fs_read":      tools.Reads("path"),
}
