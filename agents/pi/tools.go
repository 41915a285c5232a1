package pi

import (
	"strings"

	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/platform/lazy"
)

var toolTable = tools.Table{
	"bash":  tools.Shell,
	"edit":  {Kind: core.CallEdit, Main: "path", List: "edits", Old: "oldText", New: "newText"},
	"write": {Kind: core.CallEdit, Main: "path", Content: "content"},
	"read":  tools.Reads("path"),
	"ls":    tools.Reads("path"),
	"grep":  tools.Search,
	"find":  tools.Search,
}

var oddSpace = lazy.Regexp("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")

// expandPath reads a path as Pi does: without a leading @, with ordinary spaces, and with ~ for the home.
func expandPath(path, home string) string {
	path = oddSpace.ReplaceAllString(strings.TrimPrefix(path, "@"), " ")
	if path == "~" || strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}
