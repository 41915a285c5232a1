// Command skerry-mcp is the MCP server, which "skerry-hook --mcp" runs. It is kept apart from the main program
// because every session has one.
package main

import (
	"os"
	"runtime/debug"

	"skerry/agents/hook"
	"skerry/agents/hook/mcp"
)

func main() {
	// Go would let 4 MB of garbage gather, which is more than all that this program keeps.
	debug.SetGCPercent(25)
	os.Exit(mcp.Run(os.Args[0], hook.AgentIn(os.Args)))
}
