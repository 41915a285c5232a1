package core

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
