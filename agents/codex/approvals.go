package codex

import (
	"cmp"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/translations"
)

// Encode implements [adapter.Approver]. Any field beyond these makes Codex discard the answer.
func (Agent) Encode(_ hookwire.Call, d core.Decision) hookwire.Reply {
	decision := struct {
		Behavior string `json:"behavior"`
		Message  string `json:"message,omitempty"`
	}{Behavior: "allow"}
	if d.Verdict != core.Allowed {
		decision.Behavior = "deny"
		decision.Message = cmp.Or(strings.TrimSpace(d.Reason), translations.T("deny.noReason"))
	}
	return payload.PermissionOutput(decision)
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply { return payload.RefusalOutput(reason) }
