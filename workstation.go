//go:build !mobile && !android && !ios && !js

package main

import (
	"path/filepath"
	"strings"

	"skerry/agents"
	"skerry/agents/hook"
	"skerry/agents/hook/demo"
	"skerry/agents/hook/mcp"
	"skerry/core/chat/providers"
	"skerry/core/launch/terminal"
	"skerry/platform/paths"
	"skerry/ui/cli"
	"skerry/ui/desktop"
)

// run acts as the hook, as one of the demo's agents, as a terminal's helper or as the command line, depending on how
// the program was called.
func run(args []string) int {
	program := strings.TrimSuffix(filepath.Base(args[0]), ".exe")
	if program == paths.HookName {
		if hook.ServesMCP(args) { // there is no skerry-mcp to hand over to, as under "go run"
			return mcp.Run(args[0], hook.AgentIn(args))
		}
		return hook.Run(args)
	}
	if status, ran := demo.RunStandIn(args); ran {
		return status
	}
	if status, ran := terminal.RunHiddenCommand(args[1:]); ran {
		return status
	}
	return cli.Run(args[1:], cli.Parts{
		Agents:       agents.All{},
		ChatAPIs:     providers.All(),
		CheckDisplay: desktop.CheckDisplay,
		ShowWindows:  desktop.Run,
		PlayDemo:     demo.Play,
	})
}
