// Command skerry-mcp is the MCP server, which "skerry-hook --mcp" runs. It is kept apart from the main program
// because every session has one.
package main

import (
	"os"

	"skerry/agents/hook"
	"skerry/agents/mcp"
)

func main() { os.Exit(mcp.Run(os.Args[0], hook.AgentIn(os.Args))) }
