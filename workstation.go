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

func run(args []string) int {
	if strings.TrimSuffix(filepath.Base(args[0]), ".exe") == paths.HookName {
		if hook.ServesMCP(args) { // with no skerry-mcp beside it, as under "go run"
			return mcp.Run(args[0], hook.AgentIn(args))
		}
		return hook.Run(args)
	}
	if status, ran := terminal.Help(args[1:]); ran {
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
