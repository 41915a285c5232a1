package codex

import (
	"context"
	"path/filepath"
	"strconv"

	"skerry/agents/codex/appserver"
	"skerry/agents/internal/payload"
	"skerry/core/adapter"
)

// Reviews implements [adapter.Reviewer].
func (Agent) Reviews() {}

// reviewArgs returns the arguments for a server on which nothing can write. A read-only sandbox is not enough: a
// command that the user has always allowed runs outside it, unless the profile also denies a read. Apps, plugins and
// MCP servers run outside the sandbox in any case.
func reviewArgs(start adapter.LaunchSpec) []string {
	denied := strconv.Quote(filepath.Join(start.Folder, ".skerry-review")) // so that some read is always denied
	for _, path := range start.Secrets {
		denied += `="deny",` + strconv.Quote(path)
	}
	return []string{
		"-c", `default_permissions="skerry-review"`,
		"-c", `permissions.skerry-review.filesystem={":root"="read",` + denied + `="deny"}`,
		"-c", `approval_policy="never"`,
		"-c", "notify=[]",
		"-c", "features.apps=false",
		"-c", "features.plugins=false",
		"-c", "features.browser_use=false",
		"-c", "features.computer_use=false",
		"-c", "features.image_generation=false",
	}
}

// withoutServers returns the settings that turn off each MCP server that a thread in this folder would have.
func withoutServers(ctx context.Context, socket, folder string) (payload.Fields, error) {
	conn, err := appserver.Dial(ctx, socket)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	settings, err := conn.Call(ctx, "config/read", payload.Fields{"cwd": folder})
	servers := payload.Fields{}
	for name := range settings.Object("config").Object("mcp_servers") {
		servers[name] = payload.Fields{"enabled": false}
	}
	return payload.Fields{"mcp_servers": servers}, err
}
