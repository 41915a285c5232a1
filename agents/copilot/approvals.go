package copilot

import (
	"slices"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/lazy"
)

// Encode implements [adapter.Approver].
func (Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return payload.Reply(payload.Fields{"behavior": "allow"})
	}
	return payload.Reply(payload.Fields{"behavior": "deny", "message": tools.RefusalReason(nil, d)})
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"permissionDecision": "deny", "permissionDecisionReason": reason})
}

var fetches = lazy.Regexp(`\b(curl|wget)\b`)

// MayDecide implements [adapter.PermissionChecker]. When in doubt it returns true, and Copilot then decides or asks for
// itself.
func (Agent) MayDecide(args []string, env map[string]string, call core.Call) bool {
	if all := strings.ToLower(env["COPILOT_ALLOW_ALL"]); all != "" && all != "false" && all != "0" {
		return true
	}
	namesURL := strings.Contains(call.Command+call.Input, "://")
	if namesURL || call.Kind == core.CallFetch || fetches.MatchString(call.Command) {
		// Any of Copilot's settings files may deny an address.
		return true
	}
	inToolList := false // the arguments since the last flag are patterns of tools
	for _, arg := range args {
		patterns := arg
		if strings.HasPrefix(arg, "-") {
			flag, value, _ := strings.Cut(arg, "=")
			if slices.Contains([]string{"--allow-all-tools", "--allow-all", "--yolo"}, flag) {
				return true
			}
			inToolList = flag == "--allow-tool" || flag == "--deny-tool"
			patterns = value
		}
		if !inToolList {
			continue
		}
		for pattern := range strings.SplitSeq(patterns, ",") {
			if mayCover(strings.TrimSpace(pattern), call) {
				return true
			}
		}
	}
	return false
}

// mayCover reports whether a pattern such as shell, shell(git push), write or SERVER(TOOL) may apply to a call.
func mayCover(pattern string, call core.Call) bool {
	kind, rest, _ := strings.Cut(pattern, "(")
	words := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" :*)", r) })
	switch kind {
	case "", "url":
		return false
	case "shell":
		if call.Command == "" {
			return false
		}
		unquoted := strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(call.Command)
		return len(words) == 0 || strings.Contains(unquoted, words[0])
	case "write": // a redirection writes too
		return call.Kind == core.CallEdit || strings.Contains(call.Command, ">")
	}
	return call.Command == "" && call.Kind != core.CallEdit
}
