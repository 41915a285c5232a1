package core

func init() {
	declare(
		CurrentSnapshot{},
		WholeRequest{},
		EntryBody{},
		MayChange{},
		AgentSetup{},
		PreviewEdit{},
		Rules{},
		CheckCall{},
		TryRule{},
	)
}

// CurrentSnapshot asks for the latest snapshot, without watching.
type CurrentSnapshot struct{ answer[Snapshot] }

// QueryName implements [Query].
func (CurrentSnapshot) QueryName() string { return "current" }

// WholeRequest asks for an open request with nothing left out.
type WholeRequest struct {
	forDevices
	answer[Request]
	Request string `json:"request"`
}

// QueryName implements [Query].
func (WholeRequest) QueryName() string { return "whole-request" }

// TargetID implements [Targeted].
func (q WholeRequest) TargetID() string { return q.Request }

// EntryBody asks for the [Body] of a log entry.
type EntryBody struct {
	forDevices
	answer[Body]
	Session string `json:"session"`
	Seq     int64  `json:"seq"`
}

// QueryName implements [Query].
func (EntryBody) QueryName() string { return "entry-body" }

// TargetID implements [Targeted].
func (q EntryBody) TargetID() string { return q.Session }

// MayChange asks whether the caller may answer requests and change settings.
type MayChange struct {
	forDevices
	answer[bool]
}

// QueryName implements [Query].
func (MayChange) QueryName() string { return "may-change" }

// AgentSetup asks how each agent is connected.
type AgentSetup struct{ answer[Setup] }

// QueryName implements [Query].
func (AgentSetup) QueryName() string { return "agent-setup" }

// PreviewEdit asks for the exact changes that an [EditAgent] would make.
type PreviewEdit struct {
	answer[[]FileChange]
	Agent string `json:"agent"`
	Edit  Edit   `json:"edit"`
}

// QueryName implements [Query].
func (PreviewEdit) QueryName() string { return "preview-edit" }

// Rules asks for the rules in force.
type Rules struct{ answer[[]Rule] }

// QueryName implements [Query].
func (Rules) QueryName() string { return "rules" }

// CheckCall asks how the rules would judge a call.
type CheckCall struct {
	answer[Ruling]
	Subject Subject `json:"subject"`
}

// QueryName implements [Query].
func (CheckCall) QueryName() string { return "check-call" }

// TryRule asks which past requests a new rule would have settled.
type TryRule struct {
	answer[RuleTrial]
	Rule Rule `json:"rule"`
}

// QueryName implements [Query].
func (TryRule) QueryName() string { return "try-rule" }
