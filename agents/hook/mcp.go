package hook

import (
	"os"
	"slices"

	"skerry/platform/handover"
)

// ServesMCP reports whether these arguments ask for the MCP server.
func ServesMCP(args []string) bool {
	if !slices.Contains(args, "--mcp") {
		return false
	}
	_, help := parseArgs(args[1:])
	return !help
}

// AgentIn returns the agent that these arguments name.
func AgentIn(args []string) string {
	call, _ := parseArgs(args[1:])
	return call.Agent
}

// handOver runs the MCP server in the hook's place, and returns its exit status.
func handOver(args []string) int {
	status, err := runMCP(args[1:])
	if err != nil {
		cause := "skerry-hook: cannot start the MCP server (" + err.Error() + ")"
		_, _ = os.Stderr.WriteString(cause + "; start Skerry once to mend this\n")
		return 1
	}
	return status
}

func runMCP(args []string) (status int, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	server, err := mcpServer(self)
	if err != nil {
		return 0, err
	}
	// The server gets the hook's path as its program name, and finds Skerry's folder from that path.
	return handover.To(server, append([]string{self}, args...))
}
