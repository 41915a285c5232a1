package cline

import (
	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// Encode implements [adapter.Approver]. The hook file can only wait, and the plugin then collects the decision.
func (Agent) Encode(hookwire.Call, core.Decision) hookwire.Reply { return hookwire.Reply{} }

// Refuse implements [adapter.Approver]. The reply has the fields of both the plugin and the extension. In the
// extension, a refusal ends the turn.
func (Agent) Refuse(reason string) hookwire.Reply {
	return payload.Reply(payload.Fields{"verdict": core.Denied, "reason": reason, "cancel": true, "errorMessage": reason})
}

// Collect implements [adapter.DecisionCollector].
func (a Agent) Collect(d core.Decision) hookwire.Reply { return a.Channel.Encode(hookwire.Call{}, d) }
