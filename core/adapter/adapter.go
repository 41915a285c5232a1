// Package adapter has the interfaces that the adapter of a coding agent implements. Every adapter is an [Agent].
// Each further ability is an optional interface, which the core asks for with a type assertion.
package adapter

import (
	"context"

	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// An Agent translates one coding agent's hook calls into events.
type Agent interface {
	// Identity says what the agent is called.
	Identity() core.Identity
	// Decode reports what a hook call means, with Facts.Native set on every
	// event. It passes over fields and events that it does not know, because
	// agents update on their own schedule.
	Decode(call hookwire.Call) ([]core.Event, error)
}

// Agents finds the adapter for the name that a hook was called with.
type Agents interface {
	// Named gives an adapter for any name.
	Named(name string) Agent
	// Connectors lists the agents whose settings Skerry can edit.
	Connectors() []Connector
}

// An Approver is an [Agent] that lets a hook settle its permission prompts.
type Approver interface {
	// Encode gives the output and exit status that carry a verdict on a call to the agent.
	Encode(call hookwire.Call, decision core.Decision) hookwire.Reply
	// Refuse gives those that stop a tool which is about to start.
	Refuse(reason string) hookwire.Reply
}

// A PermissionChecker is an [Agent] that asks about calls which its own permissions settle.
type PermissionChecker interface {
	// MayDecide reports whether those that it was started with might.
	MayDecide(args []string, env map[string]string, call core.Call) bool
}

// A KeyApprover is an [Agent] whose dialog can be answered only with keys.
type KeyApprover interface {
	// Shows reports whether the session's pane has one dialog open, and that for this call.
	Shows(ctx context.Context, session core.Session, call core.Call) bool
	// Type answers it, if that is still so.
	Type(ctx context.Context, session core.Session, call core.Call, decision core.Decision) error
}

// A DecisionCollector is an [Agent] in which one hook can wait for a decision, and only the next can carry it out.
type DecisionCollector interface {
	// Collect gives the reply to the start of a tool that has been decided on.
	Collect(decision core.Decision) hookwire.Reply
}

// These stand in place of a hook's event, in a call from a plugin inside its agent.
const (
	PluginEvent = "skerry/plugin"
	// SettingsEvent is answered with {"approvals": true} if the user has turned those on.
	SettingsEvent = "skerry/settings"
)

// A Plugin is an [Agent] that keeps a [core.Listening] call open, to take orders by.
type Plugin interface {
	// Order gives the reply to that call that sends a message or, with none, stops the turn.
	Order(message string) hookwire.Reply
}
