package kiro

import (
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// Encode implements [adapter.Approver]. An allow prints nothing, because no reply skips Kiro's own prompt.
func (a Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return hookwire.Reply{}
	}
	return a.Refuse(tools.RefusalReason(nil, d))
}

// Refuse implements [adapter.Approver]. The command that Skerry installs for PreToolUse turns any output into a
// refusal.
func (Agent) Refuse(reason string) hookwire.Reply { return hookwire.Reply{Output: []byte(reason)} }
