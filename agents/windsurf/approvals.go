package windsurf

import (
	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// Encode implements [adapter.Approver].
func (a Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return payload.Reply(payload.Fields{"decision": "approve"})
	}
	return a.Refuse(tools.RefusalReason(nil, d))
}

// Refuse implements [adapter.Approver]. The command that Skerry installs for Cascade turns any output into a refusal.
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "block", "reason": reason})
}
