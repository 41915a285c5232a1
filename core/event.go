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
	Replied         EventKind = "replied"
	TurnParked      EventKind = "turn-parked" // its own turn is over, but its subagents' are not
	Waited          EventKind = "waited"      // for a person, until now
	Warned          EventKind = "warned"
	Launching       EventKind = "launching" // Skerry has started its program
	Sensed          EventKind = "sensed"    // what its terminal shows, while its agent says nothing
	Streamed        EventKind = "streamed"
)

// The kinds of event that say how something came out which a hook left open. They are not logged.
const (
	HooksOver    EventKind = "hooks-over"    // a tentative end of its turn stands
	WentOn       EventKind = "went-on"       // a hook has sent it back to work
	AtPrompt     EventKind = "at-prompt"     // it waits for its next prompt, whatever ended its work
	NotCompacted EventKind = "not-compacted" // a compaction was cancelled, or failed
)

// The kinds of event that are about a session, but are no sign of its life.
const (
	Measured     EventKind = "measured"
	CommandEnded EventKind = "command-ended" // as the agent's records have it
	FilesTouched EventKind = "files-touched" // by its tools, as checkpoints have seen
	FilesChanged EventKind = "files-changed" // in the whole of a turn
	Given        EventKind = "given"         // files went with a prompt
	Received     EventKind = "received"      // the agent's records have this text going to the model
	Listening    EventKind = "listening"     // this hook can wake it, for as long as it is kept waiting
	Restored     EventKind = "restored"      // the user put files back
	Counted      EventKind = "counted"       // the lines that it has added and removed
	Revised      EventKind = "revised"       // its timeline or its changed files are not what they were
)

// The kinds of event that have a [Relation]. Where work arrives, the Text is the brief.
const (
	HandedOff    EventKind = "handed-off"
	TookOver     EventKind = "took-over"
	ReviewAsked  EventKind = "review-asked"
	Reviewing    EventKind = "reviewing"
	FindingsSent EventKind = "findings-sent"
	Briefed      EventKind = "briefed" // with another agent's recent work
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
	// Corrects says that it tells why a turn ended, which a hook could not.
	Corrects bool

	Subagent string
	Text     string
	Cwd      string // where it happened, which for a command need not be the session's folder
	Call     Call
	Plan     []PlanItem

	Request string // for Asked and Noted: the id that Skerry gave it
	Title   string // for Noted

	// For Asked, which is about a plan if it has Text and no Questions.
	Wait         Wait
	Questions    []Question
	Ruling       Ruling
	Suggested    SuggestedRules
	DuplicateKey string
	Optional     bool // the agent would not ask by itself, or may not
	AsksAgain    bool // it may, even after an allow

	// For the end of a tool, whose Text is its output.
	Took   time.Duration // where the agent says
	Unsure bool          // it is not known whether it succeeded or, if it failed, whether it ran
	Failed bool          // for CommandEnded
	// Housekeeping marks an edit of the agent's own files, such as its plan.
	Housekeeping bool

	Added, Removed int
	Usage          Usage
	Limits         []Limit
	Warning        *Message
	State          State // for Sensed
	Streaming      Streaming
	Relation       Relation
	AtLimit        bool // for TurnFailed, where its Text may not tell

	// Earlier is what the store has of a session that the hub does not.
	Earlier *SessionRecord
	// FollowUp, for Prompted, says that Skerry gave it at the end of a turn.
	FollowUp bool
	// Continued, for TurnDone, says that a hook has already made this turn go on.
	// For SessionStarted, it says that the user has resumed or cleared a conversation.
	Continued bool
	// Tentative, for TurnDone, says that a hook of the user's can still send the agent back to work.
	Tentative bool
	// Blind, for AtPrompt, says that the agent looks the same while it compacts.
	Blind bool
	// Manual, for Compacting, says that the user asked for it.
	Manual bool
	// Background, for TurnDone, lists the subagents still at work. Nil means that the agent does not say.
	Background []string
	// WakesParent, at the end of a subagent, says that the agent follows it with a turn of its own.
	WakesParent bool
}
