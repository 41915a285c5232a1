package codex

import (
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
)

func toolCall(hook payload.Hook) core.Call {
	call, input := payload.ToolCall(hook.Fields)
	switch call.Tool {
	case "Bash":
		call = tools.Bash.AsCommand(call, input)
		// For network access, Codex writes the description itself, and it names the host that is being asked for.
		if strings.HasPrefix(call.Reason, "network-access") {
			call.Input = input.Without("command").Listing()
			call.Reason = ""
			call.AsksMore = true
		}
	case "apply_patch":
		call = tools.AsPatch(hook, call, input, "command")
	case "update_plan":
		call.Kind = core.CallPlan
		call.Target = ""
	case "spawn_agent":
		call.Kind = core.CallDelegate
		call.Target = core.FirstLine(input.Text("message"))
	}
	return call
}
