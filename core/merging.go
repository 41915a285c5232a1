package core

import "time"

func init() {
	declare(DescribeBranch{}, CompareAttempts{}, OpenPull{}, RefreshPull{}, MergePull{}, Merge{}, PassOn{})
}

// DescribeBranch asks how the branch of a session's checkout stands to its base.
type DescribeBranch struct {
	forDevices
	answer[BranchInfo]
	Session string `json:"session"`
}

// QueryName implements [Query].
func (DescribeBranch) QueryName() string { return "describe-branch" }

// TargetID implements [Targeted].
func (q DescribeBranch) TargetID() string { return q.Session }

// BranchInfo answers [DescribeBranch].
type BranchInfo struct {
	Project ProjectInfo `json:"project"`
	Branch  string      `json:"branch"` // empty when HEAD is detached
	Base    string      `json:"base"`
	// Commits has the latest of the commits that the base lacks, newest first. Ahead counts all of them.
	Commits []CommitInfo `json:"commits"`
	Ahead   int          `json:"ahead"`
	Behind  int          `json:"behind"`
	// Title and Body are suggested for a pull request.
	Title string `json:"title,omitempty"`
	Body  string `json:"body,omitempty"`
	// Merged says that the base has all the work of those commits.
	Merged bool `json:"merged,omitempty"`
	// Uncommitted counts the changed files, whoever changed them.
	Uncommitted int `json:"uncommitted"`
	// Remote is where a push goes. It is empty if the repository has none.
	Remote string      `json:"remote,omitempty"`
	Pull   PullRequest `json:"pull,omitzero"`
	// Obstacle says why the latest merge was refused.
	Obstacle *Message `json:"obstacle,omitempty"`
	// Clashes say which other live worktrees this one would conflict with.
	Clashes []*Message `json:"clashes,omitempty"`
	// Gone says that the checkout's folder is gone. Nothing else is set then.
	Gone bool `json:"gone,omitempty"`
}

// CommitInfo names one commit.
type CommitInfo struct {
	Hash    string    `json:"hash"` // shortened
	Subject string    `json:"subject"`
	Author  string    `json:"author"`
	At      time.Time `json:"at"`
}

// PullState says what has become of a pull request.
type PullState string

// The states of a pull request. They are stored, so their values never change.
const (
	PullPushed PullState = "pushed" // the branch is pushed, and the user opens the pull request on the host's page
	PullOpen   PullState = "open"
	PullMerged PullState = "merged"
	PullClosed PullState = "closed"
)

// A PullSummary is what a session's row says of its pull request.
type PullSummary struct {
	Number int       `json:"number,omitempty"`
	State  PullState `json:"state"`
	Checks JobState  `json:"checks,omitempty"` // of all checks together; empty if there are none
	// Approved and ChangesRequested are the reviewers' verdict. Remarks counts their reviews and comments.
	Approved         bool `json:"approved,omitempty"`
	ChangesRequested bool `json:"changes_requested,omitempty"`
	Remarks          int  `json:"remarks,omitempty"`
}

// A PullRequest is what is known of a session's pull request. All of its texts come from outside.
type PullRequest struct {
	PullSummary
	Link    string      `json:"link,omitempty"`
	Head    string      `json:"head,omitempty"` // the commit that it has
	Results []PullCheck `json:"results,omitempty"`
	// Trouble says why it could not be opened with gh, or why the latest look at it failed.
	Trouble *Message `json:"trouble,omitempty"`
}

// A PullCheck is one of a pull request's checks.
type PullCheck struct {
	Name  string   `json:"name"`
	State JobState `json:"state"`
	Link  string   `json:"link,omitempty"`
}

// OpenPull pushes a session's branch, and opens a pull request unless it has one.
type OpenPull struct {
	forDevices
	Session string `json:"session"`
	// Without a title, the title and the body are made from the commits.
	Title string `json:"title,omitempty"`
	Body  string `json:"body,omitempty"`
	Draft bool   `json:"draft,omitempty"`
}

// ActionName implements [Action].
func (OpenPull) ActionName() string { return "open-pull" }

// TargetID implements [Targeted].
func (a OpenPull) TargetID() string { return a.Session }

// ErrPullNotOpened means that a branch has been pushed, but gh has refused to open its pull request.
var ErrPullNotOpened = &Message{Key: "pull.notOpened"}

// RefreshPull asks the host about a session's pull request now.
type RefreshPull struct {
	forDevices
	Session string `json:"session"`
}

// ActionName implements [Action].
func (RefreshPull) ActionName() string { return "refresh-pull" }

// TargetID implements [Targeted].
func (a RefreshPull) TargetID() string { return a.Session }

// MergePull has the host merge a session's pull request.
type MergePull struct {
	forDevices
	Session string `json:"session"`
	Squash  bool   `json:"squash,omitempty"`
}

// ActionName implements [Action].
func (MergePull) ActionName() string { return "merge-pull" }

// TargetID implements [Targeted].
func (a MergePull) TargetID() string { return a.Session }

// Merge runs the project's check, and then merges a session's branch into its base on this machine.
// If it fails, nothing has changed.
type Merge struct {
	forDevices
	Session string `json:"session"`
	Squash  bool   `json:"squash,omitempty"`
	Message string `json:"message,omitempty"` // for the new commit, if one is needed
}

// ActionName implements [Action].
func (Merge) ActionName() string { return "merge" }

// TargetID implements [Targeted].
func (a Merge) TargetID() string { return a.Session }

// The obstacles to a merge that an agent can be asked to clear.
var (
	ErrConflict    = &Message{Key: "merge.conflict"}
	ErrInTheWay    = &Message{Key: "merge.inTheWay"}
	ErrCheckFailed = &Message{Key: "merge.checkFailed"}
)

// A Setback is something that keeps a branch from being merged.
type Setback string

// The setbacks.
const (
	MergeObstacle Setback = "merge"   // a conflict, or changes that are in the way
	FailedCheck   Setback = "check"   // the output of the project's check
	FailedChecks  Setback = "checks"  // the logs of a pull request's failed checks
	PullRemarks   Setback = "reviews" // a pull request's reviews and comments
)

// PassOn tells a session's agent of a setback. What comes from outside is marked as such.
type PassOn struct {
	forDevices
	Session string  `json:"session"`
	Setback Setback `json:"setback"`
}

// ActionName implements [Action].
func (PassOn) ActionName() string { return "pass-on" }

// TargetID implements [Targeted].
func (a PassOn) TargetID() string { return a.Session }

// CompareAttempts asks for the sessions that were started together on one task, in that order.
// A session that was started alone has none.
type CompareAttempts struct {
	forDevices
	answer[[]Attempt]
	Session string `json:"session"`
	// Brief leaves out their changes.
	Brief bool `json:"brief,omitempty"`
}

// QueryName implements [Query].
func (CompareAttempts) QueryName() string { return "compare-attempts" }

// TargetID implements [Targeted].
func (q CompareAttempts) TargetID() string { return q.Session }

// An Attempt is one agent's work on a task that several were given.
type Attempt struct {
	Session Session `json:"session"`
	// Files are the changes of its branch, committed or not. Diffs has the diffs of the first of them.
	Files []ChangedFile `json:"files"`
	Diffs []string      `json:"diffs,omitempty"`
	// Check is empty unless the project's check has run since the last change.
	Check     JobState      `json:"check,omitempty"`
	Took      time.Duration `json:"took"` // in its turns
	Discarded bool          `json:"discarded,omitempty"`
}
