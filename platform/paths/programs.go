package paths

// The programs that the hook and the main program hand over to.
const (
	mcpName    = "skerry-mcp"
	deployName = "skerry-deploy"
)

// MCP is a link to the MCP server, beside the hook.
func (h Home) MCP() string { return h.join("bin", mcpName+linkSuffix) }
