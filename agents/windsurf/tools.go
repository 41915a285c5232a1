package windsurf

import (
	"skerry/agents/internal/tools"
	"skerry/core"
)

var toolTable = tools.Table{
	"exec":  {Kind: core.CallRun, Main: "command", Folder: "workdir", Harmless: []string{"timeout"}},
	"read":  tools.Reads("file_path"),
	"edit":  {Kind: core.CallEdit, Main: "file_path", Old: "old_string", New: "new_string", List: "edits"},
	"write": {Kind: core.CallEdit, Main: "file_path", Content: "content"},
	"grep":  tools.Search,
	"glob":  tools.Search,
}
