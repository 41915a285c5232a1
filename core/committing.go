package core

func init() { declare(PlanCommit{}, Commit{}) }

// An Author says who made an uncommitted change, as seen from one session.
type Author string

// The authors.
const (
	ThisSession Author = "session"
	SomeoneElse Author = "other" // the user, or another session
	UnsureWho   Author = "unsure"
)

// A Hunk is an uncommitted change that can be committed by itself: some lines of a file, or all of its change.
type Hunk struct {
	// ID changes with the hunk's content.
	ID     string     `json:"id"`
	Path   string     `json:"path"`
	Kind   ChangeKind `json:"kind"`
	Line   int        `json:"line,omitempty"` // where it is in the file; 0 for all of the file's change
	Author Author     `json:"author"`
	LineCount
	// Diff has the first few of its lines, each after its sign.
	Diff string `json:"diff,omitempty"`
}

// PlanCommit asks for the uncommitted changes in a session's checkout, and whose they are.
type PlanCommit struct {
	forDevices
	answer[CommitPlan]
	Session string `json:"session"`
}

// QueryName implements [Query].
func (PlanCommit) QueryName() string { return "plan-commit" }

// TargetID implements [Targeted].
func (q PlanCommit) TargetID() string { return q.Session }

// A CommitPlan answers [PlanCommit].
type CommitPlan struct {
	Branch  string `json:"branch"`
	Message string `json:"message"` // a suggestion
	Hunks   []Hunk `json:"hunks"`
}

// By returns the hunks of one author.
func (p CommitPlan) By(author Author) (hunks []Hunk) {
	for _, hunk := range p.Hunks {
		if hunk.Author == author {
			hunks = append(hunks, hunk)
		}
	}
	return hunks
}

// Commit commits some hunks of a [CommitPlan]. All other changes stay as they are, staged or not.
type Commit struct {
	forDevices
	Session string   `json:"session"`
	Message string   `json:"message"`
	Hunks   []string `json:"hunks"` // their ids
}

// ActionName implements [Action].
func (Commit) ActionName() string { return "commit" }

// TargetID implements [Targeted].
func (a Commit) TargetID() string { return a.Session }
