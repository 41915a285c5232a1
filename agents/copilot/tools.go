package copilot

import (
	"skerry/agents/internal/tools"
	"skerry/core"
)

var toolTable = tools.Table{
	"bash":        {Kind: core.CallRun, Main: "command", Harmless: []string{"initial_wait", "mode", "shellId"}},
	"powershell":  {Kind: core.CallRun, Main: "command", Harmless: []string{"initial_wait", "mode", "shellId"}},
	"create":      {Kind: core.CallEdit, Main: "path", Content: "file_text"},
	"edit":        {Kind: core.CallEdit, Main: "path", Old: "old_str", New: "new_str"},
	"apply_patch": {Kind: core.CallEdit, Main: "input", Patch: true},
	"view":        tools.Reads("path"),
	"grep":        tools.Search,
	"glob":        tools.Search,
	"web_fetch":   {Kind: core.CallFetch, Main: "url"},
	"task":        {Kind: core.CallDelegate, Main: "description"},
}
