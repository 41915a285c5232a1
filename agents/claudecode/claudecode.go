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

// Agent is the adapter.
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
		return nil, nil // others would wait for this hook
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

func waitIn(entrypoint, subagent string) core.Wait {
	switch {
	case strings.HasPrefix(entrypoint, "sdk-"):
		return "" // claude -p and the SDKs: nobody is there to wait for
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
	// Never "interrupt": after a Yes in the terminal it would kill the running tool.
	return payload.PermissionOutput(
		map[string]string{"behavior": "deny", "message": cmp.Or(d.Reason, translations.T("deny.noReason"))},
	)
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
	// Anything started from a session inherits its variables, hence the second check.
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

// isProgram knows the native program under each name that installers give it, and the older Node script.
func isProgram(p process.Info) bool {
	return p.Named("claude") || p.Named("claude.exe") ||
		slices.ContainsFunc(p.Args[:min(len(p.Args), 2)], func(arg string) bool {
			return strings.Contains(arg, "/claude/versions/") || strings.HasSuffix(arg, "/claude-code/cli.js")
		})
}
