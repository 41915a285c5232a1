package core

import (
	"context"
	"time"

	"skerry/core/adapter/hookwire"
)

// Approvals says how an agent's approvals reach Skerry.
type Approvals string

// The kinds of approvals. All but [ApprovalsOn] are off until the user turns them on.
const (
	ApprovalsOn       Approvals = "on"       // the agent tells only when it would ask
	ApprovalsOptional Approvals = "optional" // it tells of every tool
	ApprovalsGate     Approvals = "gate"     // and after an allow it may ask all the same
	ApprovalsTyped    Approvals = "typed"    // Skerry presses keys in its dialog
)

// Optional reports whether the user has to turn them on.
func (a Approvals) Optional() bool { return a != "" && a != ApprovalsOn }

// Traits are what an adapter's events can tell, and how well that is known.
type Traits struct {
	// Tested is the version of the real program that the tests run. With none, only its documentation was followed.
	Tested    string    `json:"tested,omitempty"`
	Sessions  bool      `json:"sessions"`
	Steps     bool      `json:"steps"`
	Edits     bool      `json:"edits"`
	Plan      bool      `json:"plan"`
	Tokens    bool      `json:"tokens"`
	Waiting   bool      `json:"waiting"`   // in its own terminal
	Questions bool      `json:"questions"` // its own, on a card
	Tools     bool      `json:"tools"`     // ask_user and notify_user
	Approvals Approvals `json:"approvals,omitempty"`
}

// Support is all that Skerry can do with an agent.
type Support struct {
	Traits
	Messages bool `json:"messages"` // and files
	Wake     bool `json:"wake"`
	Stop     bool `json:"stop"`
	Launch   bool `json:"launch"`
	Resume   bool `json:"resume"`
}

// Beta reports whether the real program has never been run with its adapter.
func (s Support) Beta() bool { return s.Tested == "" }

func is[T any](agent Agent) bool {
	_, ok := agent.(T)
	return ok
}

// SupportOf goes by the interfaces that an adapter has.
func SupportOf(agent Agent) (s Support) {
	if connector, ok := agent.(Connector); ok {
		s.Traits = connector.Traits()
	}
	s.Messages, s.Wake, s.Tools = is[MessageReceiver](agent), is[Waker](agent) || is[Plugin](agent), s.Tools || is[MCPConnector](agent)
	s.Stop, s.Launch, s.Resume = is[Stopper](agent) || is[NextToolStopper](agent) || is[Plugin](agent), is[Startable](agent), is[Launcher](agent)
	return s
}

// These stand in place of a hook's event, in a call from a plugin inside its agent.
const (
	PluginEvent = "skerry/plugin"
	// SettingsEvent is answered with {"approvals": true} if the user has turned those on.
	SettingsEvent = "skerry/settings"
)

// A Plugin is an [Agent] that keeps a [Listening] call open, to take orders by.
type Plugin interface {
	// Order gives the reply to that call that sends a message or, with none, stops the turn.
	Order(message string) hookwire.Reply
}

// A PermissionChecker is an [Agent] that asks about calls which its own permissions settle.
type PermissionChecker interface {
	// MayDecide reports whether those that it was started with might.
	MayDecide(args []string, env map[string]string, call Call) bool
}

// A KeyApprover is an [Agent] whose dialog can be answered only with keys.
type KeyApprover interface {
	// Shows reports whether the session's pane has one dialog open, and that for this call.
	Shows(ctx context.Context, session Session, call Call) bool
	// Type answers it, if that is still so.
	Type(ctx context.Context, session Session, call Call, decision Decision) error
}

// A DecisionCollector is an [Agent] in which one hook can wait for a decision, and only the next can carry it out.
type DecisionCollector interface {
	// Collect gives the reply to the start of a tool that has been decided on.
	Collect(decision Decision) hookwire.Reply
}

// A DeliveryChecker is an [Agent] with a record of what its model was sent, though not one to import.
type DeliveryChecker interface {
	// Sent gives the texts in that record since a time, as [Received] events.
	Sent(session Session, since time.Time) []Event
}

// A SelectiveReceiver is a [MessageReceiver] of which only some sessions take messages.
type SelectiveReceiver interface {
	// Listens reports whether this one does.
	Listens(session Session) bool
}

// A SingleConversation is an [Agent] whose terminal shows one conversation, and that does not say when it leaves one for the next.
type SingleConversation interface {
	// OneAtATime marks it as one.
	OneAtATime()
}
