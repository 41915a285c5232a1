package qwen

import (
	"skerry/agents/internal/payload"
	"skerry/agents/internal/tools"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// Encode implements [adapter.Approver].
func (Agent) Encode(call hookwire.Call, d core.Decision) hookwire.Reply {
	if d.Verdict == core.Allowed {
		return payload.PermissionOutput(payload.Fields{"behavior": "allow"})
	}
	fields, _ := payload.Parse(call.Payload)
	return payload.PermissionOutput(payload.Fields{"behavior": "deny", "message": tools.RefusalReason(fields, d)})
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply { return payload.RefusalOutput(reason) }
