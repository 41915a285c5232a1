package core

import "time"

// RequestKind says what sort of answer a request takes.
type RequestKind string

// Approval is a request to use a tool.
const Approval RequestKind = "approval"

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
)

// A Request is something that an agent is waiting to be told.
type Request struct {
	ID       string      `json:"id"`
	Session  string      `json:"session"`
	Kind     RequestKind `json:"kind"`
	Cwd      string      `json:"cwd"`
	Subagent string      `json:"subagent,omitempty"`
	Call     Call        `json:"call"`
	// Outlined says that Call's body was too large for a snapshot. Ask for the
	// [WholeRequest] before offering to allow it.
	Outlined bool      `json:"outlined,omitempty"`
	Wait     Wait      `json:"wait"`
	AskedAt  time.Time `json:"asked_at"`
	Deadline time.Time `json:"deadline,omitzero"`
}

// Verdict is the answer to an approval.
type Verdict string

// The verdicts.
const (
	Neutral Verdict = "" // the agent asks in its own window
	Allowed Verdict = "allow"
	Denied  Verdict = "deny"
)

// A Decision is what goes back to the agent. The zero Decision is neutral.
type Decision struct {
	Verdict Verdict `json:"verdict,omitempty"`
	Reason  string  `json:"reason,omitempty"`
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

// ByGrant stands in [Settlement.By] for an earlier "Allow for this session".
const ByGrant = "session-grant"

// A Settlement is the record of one request's answer.
type Settlement struct {
	Request string  `json:"request"`
	Session string  `json:"session"`
	Outcome Outcome `json:"outcome"`
	Decision
	ForSession bool      `json:"for_session,omitempty"`
	By         string    `json:"by,omitempty"` // a [Caller]'s name, or [ByGrant]
	At         time.Time `json:"at"`
}
