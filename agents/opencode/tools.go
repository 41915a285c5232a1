package opencode

import (
	"skerry/agents/internal/tools"
	"skerry/core"
)

var toolTable = tools.Table{
	"bash": {Kind: core.CallRun, Main: "command", Folder: "workdir", Harmless: []string{"timeout"}},
	"edit": {
		Kind:     core.CallEdit,
		Main:     "filePath",
		Old:      "oldString",
		New:      "newString",
		Harmless: []string{"replaceAll"},
	},
	"write":       {Kind: core.CallEdit, Main: "filePath", Content: "content"},
	"apply_patch": {Kind: core.CallEdit, Main: "patchText", Patch: true},
	"read":        tools.Reads("filePath"),
	"grep":        tools.Search,
	"glob":        tools.Search,
	"webfetch":    {Kind: core.CallFetch, Main: "url"},
	"todowrite":   {Kind: core.CallPlan, List: "todos", Content: "content"},
	"task":        {Kind: core.CallDelegate, Main: "description"},
}
