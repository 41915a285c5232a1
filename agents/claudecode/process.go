package claudecode

import (
	"slices"
	"strconv"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

// Locate implements [adapter.ProcessLocator].
func (Agent) Locate(call hookwire.Call, ancestors []process.Info) core.Runner {
	runner := findRunner(call, ancestors)
	runner.Unattended = runner.PID != 0 && waitIn(call.Env["CLAUDE_CODE_ENTRYPOINT"], "") == ""
	return runner
}

func findRunner(call hookwire.Call, ancestors []process.Info) core.Runner {
	if len(ancestors) > 0 && isProgram(ancestors[0]) {
		return core.Runner{ID: ancestors[0].ID, Recognised: true}
	}
	// CLAUDE_PID names the process. Anything started from a session inherits that variable, so the session's id has to
	// match too.
	fields, _ := payload.Parse(call.Payload)
	if id, named := call.Env["CLAUDE_CODE_SESSION_ID"]; named && id != fields.ID("session_id") {
		return core.Runner{}
	}
	for _, p := range ancestors {
		if strconv.Itoa(p.PID) == call.Env["CLAUDE_PID"] {
			return core.Runner{ID: p.ID, Recognised: isProgram(p)}
		}
	}
	return core.Runner{}
}

// isProgram recognises the native program under each name that installers give it, and the older Node script.
func isProgram(p process.Info) bool {
	if p.Named("claude") || p.Named("claude.exe") {
		return true
	}
	firstArgs := p.Args[:min(len(p.Args), 2)]
	return slices.ContainsFunc(firstArgs, func(arg string) bool {
		return strings.Contains(arg, "/claude/versions/") || strings.HasSuffix(arg, "/claude-code/cli.js")
	})
}
