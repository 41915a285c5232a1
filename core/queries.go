package core

// A Query asks for something that is not in the snapshot. Its name identifies it on the wire.
type Query interface {
	QueryName() string
	// NewAnswer gives a pointer for [Client.Ask] to fill.
	NewAnswer() any
}

// A QueryFor is a query whose answer is an A.
type QueryFor[A any] interface {
	Query
	answeredBy(A)
}

type answer[A any] struct{}

func (answer[A]) answeredBy(A) {}

func (answer[A]) NewAnswer() any { return new(A) }

// Queries lists every query, for transports to decode into.
func Queries() []Query {
	return []Query{
		Current{},
		WholeRequest{},
		EntryBody{},
		MayChange{},
		AgentSetup{},
		PreviewEdit{},
		Rules{},
		CheckCall{},
		TryRule{},
		FindSession{},
		History{},
		Timeline{},
		Search{},
		Day{},
		Changed{},
		FileDiff{},
		FileDiffs{},
		OutboxItems{},
		Abilities{},
		Launched{},
		Launchable{},
		TaskToCopy{},
		Recordings{},
		RecordingPart{},
		Brief{},
		Projects{},
		Graph{},
		Providers{},
		FindKey{},
		Models{},
		ChatContext{},
		Chats{},
		OpenChat{},
		Invite{},
		Uploaded{},
		CheckVitals{},
	}
}

// Current asks for the snapshot, without watching.
type Current struct{ answer[Snapshot] }

// WholeRequest asks for an open request with nothing left out.
type WholeRequest struct {
	answer[Request]
	Request string `json:"request"`
}

// EntryBody asks for the whole of a log entry.
type EntryBody struct {
	answer[Body]
	Session string `json:"session"`
	Seq     int64  `json:"seq"`
}

// MayChange asks whether the caller may answer requests and change settings.
type MayChange struct{ answer[bool] }

// AgentSetup asks how each agent is connected.
type AgentSetup struct{ answer[Setup] }

// PreviewEdit asks for the exact changes that an [EditAgent] would make.
type PreviewEdit struct {
	answer[[]FileChange]
	Agent string `json:"agent"`
	Edit  Edit   `json:"edit"`
}

// Rules asks for the rules in force.
type Rules struct{ answer[[]Rule] }

// CheckCall asks what the rules would make of a call.
type CheckCall struct {
	answer[Ruling]
	Subject Subject `json:"subject"`
}

// TryRule asks which past requests a new rule would have settled.
type TryRule struct {
	answer[Trial]
	Rule Rule `json:"rule"`
}

// QueryName implements [Query].
func (PreviewEdit) QueryName() string { return "preview-edit" }

// QueryName implements [Query].
func (Rules) QueryName() string { return "rules" }

// QueryName implements [Query].
func (CheckCall) QueryName() string { return "check-call" }

// QueryName implements [Query].
func (TryRule) QueryName() string { return "try-rule" }

// QueryName implements [Query].
func (Current) QueryName() string { return "current" }

// QueryName implements [Query].
func (WholeRequest) QueryName() string { return "whole-request" }

// QueryName implements [Query].
func (EntryBody) QueryName() string { return "entry-body" }

// QueryName implements [Query].
func (MayChange) QueryName() string { return "may-change" }

// QueryName implements [Query].
func (AgentSetup) QueryName() string { return "agent-setup" }
