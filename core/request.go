package core

import "time"

// RequestKind says what sort of answer a request takes.
type RequestKind string

// The kinds of request.
const (
	Approval     RequestKind = "approval" // to use a tool
	QuestionKind RequestKind = "question"
	PlanKind     RequestKind = "plan"
)

// Wait says what it costs the user when Skerry keeps an agent waiting.
type Wait string

// The kinds of wait.
const (
	// WaitBeside: the agent shows its own dialog meanwhile, so the request has no deadline.
	WaitBeside Wait = "beside"
	// WaitHides: its dialog stays hidden, so the wait is short, and only while someone is watching.
	WaitHides Wait = "hides"
	// WaitUnknown: its dialog may be hidden, so the wait is short.
	WaitUnknown Wait = "unknown"
	// WaitAlone: Skerry is the agent's only screen, so the request cannot be handed back.
	WaitAlone Wait = "alone"
	// WaitApart: the agent asked Skerry itself, and the request can outlast its turn.
	WaitApart Wait = "apart"
)

// A Request is something that an agent is waiting to be told.
type Request struct {
	ID        string         `json:"id"`
	Session   string         `json:"session"`
	Kind      RequestKind    `json:"kind"`
	Cwd       string         `json:"cwd"`
	Subagent  string         `json:"subagent,omitempty"`
	Call      Call           `json:"call"`
	Questions []Question     `json:"questions,omitempty"`
	Plan      string         `json:"plan,omitempty"`
	Risks     []Risk         `json:"risks,omitempty"`
	Suggested SuggestedRules `json:"standing,omitzero"`
	// DuplicateKey is equal for approvals with the same tool, whole input, folder and machine.
	DuplicateKey string `json:"likeness,omitempty"`
	// Outlined says that its text was too large for a snapshot. Ask for the
	// [WholeRequest] before offering to allow it.
	Outlined bool `json:"outlined,omitempty"`
	// AsksAgain says that the agent may ask for itself, even after an allow.
	AsksAgain bool      `json:"asks_again,omitempty"`
	Wait      Wait      `json:"wait"`
	AskedAt   time.Time `json:"asked_at"`
	Deadline  time.Time `json:"deadline,omitzero"`
}

// AfterTurn reports whether it is about a plan that ended a turn, so that no terminal asks it.
func (r Request) AfterTurn() bool { return r.Kind == PlanKind && r.Wait == WaitApart }

// Verdict is the answer to an approval.
type Verdict string

// The verdicts.
const (
	Neutral  Verdict = "" // the agent asks in its own window
	Allowed  Verdict = "allow"
	Denied   Verdict = "deny"
	Answered Verdict = "answer" // to a question
)

// A Decision is what goes back to the agent. The zero Decision is neutral.
type Decision struct {
	Verdict Verdict  `json:"verdict,omitempty"`
	Reason  string   `json:"reason,omitempty"`
	Answers []string `json:"answers,omitempty"`
}

// Outcome says what became of a request.
type Outcome string

// The outcomes.
const (
	Open      Outcome = "open"
	Sent      Outcome = "sent"      // a verdict went to the agent
	Confirmed Outcome = "confirmed" // and the agent acted on it
	Elsewhere Outcome = "elsewhere" // the agent got its answer in its own window
	Returned  Outcome = "returned"  // handed back to the agent's own prompt
	Expired   Outcome = "expired"   // its time ran out, or its session or Skerry stopped
)

// Who can settle a request.
const (
	ByPerson = "person"
	ByRule   = "rule"
	ByGrant  = "session-grant" // an earlier "Allow for this session"
)

// A Settlement is the record of one request's answer.
type Settlement struct {
	Request string  `json:"request"`
	Session string  `json:"session"`
	Outcome Outcome `json:"outcome"`
	Decision
	ForSession bool   `json:"for_session,omitempty"`
	By         string `json:"by,omitempty"`
	Rules      []Rule `json:"rules,omitempty"` // that made it, or that a person saved with it
	From       string `json:"from,omitempty"`  // a person's transport: a [Caller]'s name
	Via        Via    `json:"via,omitempty"`
	// Habit is the same each time that a person allows one command in one project.
	Habit string    `json:"-"`
	At    time.Time `json:"at"`
}
