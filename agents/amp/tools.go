package amp

import (
	"skerry/agents/internal/tools"
	"skerry/core"
)

var toolTable = tools.Table{
	"Read":   tools.Reads("path"),
	"Grep":   tools.Search,
	"glob":   {Kind: core.CallSearch, Main: "filePattern"},
	"finder": {Kind: core.CallSearch, Main: "query"},
	"Task":   {Kind: core.CallDelegate, Main: "description"},
}
