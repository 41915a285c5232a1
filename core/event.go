package core

import "time"

// EventKind says what happened.
type EventKind string

// The kinds of event. They are stored, so their values never change.
const (
	SessionStarted  EventKind = "session-started"
	SessionEnded    EventKind = "session-ended"
	Prompted        EventKind = "prompted" // with no Text: the agent woke itself
	ToolStarted     EventKind = "tool-started"
	ToolFinished    EventKind = "tool-finished"
	ToolFailed      EventKind = "tool-failed"
	ToolClosed      EventKind = "tool-closed" // over; if it had not finished, it never ran
	Asked           EventKind = "asked"
	AskedInTerminal EventKind = "asked-in-terminal" // something that Skerry cannot answer
	Resumed         EventKind = "resumed"           // no longer waiting for a person
	PlanSet         EventKind = "plan-set"
	PlanUpdated     EventKind = "plan-updated" // only the items named
	SubagentStarted EventKind = "subagent-started"
	SubagentStopped EventKind = "subagent-stopped"
	Compacting      EventKind = "compacting"
	Compacted       EventKind = "compacted"
	TurnDone        EventKind = "turn-done"
	TurnFailed      EventKind = "turn-failed"
	Interrupted     EventKind = "interrupted"
	Noted           EventKind = "noted" // it told the user something
	Heard           EventKind = "heard" // a sign of life, and no more
)

// An Event is one thing that happened in a session.
type Event struct {
	Kind    EventKind
	At      time.Time
	Session string
	Facts   Facts
	// Observed marks an event that was read from the agent's records. Those lag
	// behind its hooks, so it counts only if nothing newer contradicts it.
	Observed bool

	Subagent string
	Text     string
	Cwd      string // where it happened, which for a command need not be the session's folder
	Call     Call
	Plan     []PlanItem

	Request string // for Asked and Noted: the id that Skerry gave it
	Title   string // for Noted

	// For Asked, which is about a plan if it has Text and no Questions.
	Wait      Wait
	Questions []Question
	Ruling    Ruling
	Standing  Standing
	Likeness  string

	// Background, for TurnDone, lists the subagents still at work. Nil means that the agent does not say.
	Background []string
	// WakesParent, at the end of a subagent, says that the agent follows it with a turn of its own.
	WakesParent bool
}

// An Entry is an event as the log keeps it: small, with any bulky body kept apart.
type Entry struct {
	Seq      int64     `json:"seq,omitempty"`
	Session  string    `json:"session,omitempty"`
	Kind     EventKind `json:"kind,omitempty"`
	At       time.Time `json:"at,omitzero"`
	Text     string    `json:"text,omitempty"`
	Subagent string    `json:"subagent,omitempty"`
	Call     Call      `json:"call,omitzero"`
	Request  string    `json:"request,omitempty"`
	Cwd      string    `json:"cwd,omitempty"` // of a request

	Body       *Body       `json:"-"` // on its way to the store
	HasBody    bool        `json:"has_body,omitempty"`
	Settlement *Settlement `json:"settlement,omitempty"`
}

// A Body is the whole of an entry's text or call.
type Body struct {
	Text string `json:"text,omitempty"`
	Call Call   `json:"call,omitzero"`
}

// Changes is what one step of the hub has to store.
type Changes struct {
	Sessions    []SessionRecord
	Entries     []Entry
	Settlements []Settlement
}
