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
	// Decode returns the events that a hook call means, with Facts.NativeID set on each. It skips fields
	// and events that it does not know, because agents update on their own schedule.
	Decode(call hookwire.Call) ([]core.Event, error)
}

// Agents finds the adapter for the name that a hook was called with.
type Agents interface {
	// Named returns an adapter for any name, even an unknown one.
	Named(name string) Agent
	// Connectors lists the agents whose settings Skerry can edit.
	Connectors() []Connector
}

// An Approver is an [Agent] that lets a hook settle its permission prompts.
type Approver interface {
	// Encode returns the reply that gives the agent a verdict on its request.
	Encode(call hookwire.Call, decision core.Decision) hookwire.Reply
	// Refuse returns the reply that stops a tool which is about to start.
	Refuse(reason string) hookwire.Reply
}

// A PermissionChecker is an [Agent] that also calls the hook for calls which its own permissions already decide.
type PermissionChecker interface {
	// MayDecide reports whether the permissions in the agent's arguments and environment may already decide call.
	MayDecide(args []string, env map[string]string, call core.Call) bool
}

// A KeyApprover is an [Agent] whose dialog can be answered only with keys.
type KeyApprover interface {
	// Shows reports whether the session's pane has exactly one dialog open, and that dialog is for this call.
	Shows(ctx context.Context, session core.Session, call core.Call) bool
	// Type presses the keys that answer the dialog, if the pane still shows it.
	Type(ctx context.Context, session core.Session, call core.Call, decision core.Decision) error
}

// A DecisionCollector is an [Agent] in which one hook can wait for a decision, but only the next hook, at the start of
// the tool, can carry it out.
type DecisionCollector interface {
	// Collect returns the reply to the start of a tool that has been decided on.
	Collect(decision core.Decision) hookwire.Reply
}

// These names stand in place of a hook's event, in a call from a plugin that runs inside its agent.
const (
	// PluginEvent marks a call that carries one of the agent's events.
	PluginEvent = "skerry/plugin"
	// SettingsEvent is answered with {"approvals": true} if the user has turned the agent's approvals on.
	SettingsEvent = "skerry/settings"
)

// A Plugin is an [Agent] that keeps a [core.Listening] call open, through which Skerry gives it orders.
type Plugin interface {
	// Order returns the reply to that call which sends a message. With an empty message, the reply stops the turn.
	Order(message string) hookwire.Reply
}
