package antigravity

import (
	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// Encode implements [adapter.Approver]. An allow prints nothing: Antigravity's "allow" would not skip its own prompt,
// and only silence is known to be neutral.
func (a Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return hookwire.Reply{}
	}
	return a.Refuse(tools.RefusalReason(nil, d))
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"decision": "deny", "reason": reason})
}
