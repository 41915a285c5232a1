// Package claudecode is the adapter for Claude Code, in a terminal and in Claude Desktop.
package claudecode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
	"skerry/translations"
)

// Agent is the adapter for Claude Code.
type Agent struct{}

// Identity implements [adapter.Agent].
func (Agent) Identity() core.Identity {
	return core.Identity{Name: "claude-code", Label: "Claude Code", Chip: "CC"}
}

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	guest, isGuest := asGuest(hook, call)
	entrypoint := cmp.Or(call.Env["CLAUDE_CODE_ENTRYPOINT"], "cli")
	switch {
	case call.Event == idleEvent && !isGuest && entrypoint == "cli":
		return []core.Event{hook.Event(core.Listening, "")}, nil
	case call.Event == idleEvent:
		return nil, nil // anything but Claude Code's terminal would wait for this hook to end
	case call.Event == statusLineEvent:
		return []core.Event{statusLine(hook)}, nil
	case isGuest:
		return Events(guest, ""), nil
	}
	if strings.HasPrefix(entrypoint, "claude-desktop") {
		hook.Base.Facts.Label = "Claude Desktop"
	}
	return Events(hook, waitIn(entrypoint, hook.Base.Subagent)), nil
}

// waitIn says how a request waits in this kind of session. It returns "" if the request must not be held.
func waitIn(entrypoint, subagent string) core.Wait {
	switch {
	case strings.HasPrefix(entrypoint, "sdk-"):
		return "" // claude -p and the SDKs run without a person
	case subagent != "":
		return core.WaitHides // a background subagent's dialog opens only once the hook returns
	case entrypoint == "cli":
		return core.WaitBeside
	}
	return core.WaitUnknown
}

// Encode implements [adapter.Approver].
func (Agent) Encode(call hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict != core.Denied {
		decision := map[string]any{"behavior": "allow"}
		if input, needed := answeredInput(call, d.Answers); needed {
			decision["updatedInput"] = input
		}
		return payload.PermissionOutput(decision)
	}
	// A refusal never sets "interrupt", which would kill the running tool if the user has said Yes in the terminal.
	message := cmp.Or(d.Reason, translations.T("deny.noReason"))
	return payload.PermissionOutput(map[string]string{"behavior": "deny", "message": message})
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply { return payload.RefusalOutput(reason) }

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
