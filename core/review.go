package core

import (
	"context"
	"time"
)

func init() {
	declare(
		Changed{},
		FileDiff{},
		FileDiffs{},
		Restore{},
		CloseTurn{},
	)
}

// TurnState says how well checkpoints cover a turn.
type TurnState string

// The states of a turn. They are stored, so their values never change.
const (
	TurnOpen    TurnState = "open"
	TurnWhole   TurnState = "whole"
	TurnPartial TurnState = "partial" // Skerry missed its start or its end
	TurnLate    TurnState = "late"    // a checkpoint finished after the agent had moved on
	TurnLost    TurnState = "lost"    // its checkpoints could not be stored

	TurnRestoring  TurnState = "restoring"  // a restore that is under way
	TurnUnfinished TurnState = "unfinished" // a restore that was cut short
)

// A Turn is the time between two checkpoints of a session.
type Turn struct {
	Number  int       `json:"number"`
	Prompt  string    `json:"prompt,omitempty"`
	Restore bool      `json:"restore,omitempty"` // it is the user's restore, not the agent's work
	State   TurnState `json:"state"`
	At      time.Time `json:"at"`
	Files   int       `json:"files"`
	// Uncovered says that it has changed something that is not covered, other than by adding to a build's output.
	Uncovered bool `json:"uncovered,omitempty"`
}

// ChangedNothing reports whether the turn is known to have left all files as they were.
func (t Turn) ChangedNothing() bool { return t.Files == 0 && !t.Uncovered && t.Gap() == nil }

// Unrecorded reports whether what the turn changed is not known.
func (t Turn) Unrecorded() bool { return t.State == TurnLate || t.State == TurnLost }

// Gap says what the turn's checkpoints lack, or is nil.
func (t Turn) Gap() *Message {
	switch t.State {
	case TurnLate:
		return NewMessage("changes.late", "N", t.Number)
	case TurnLost:
		return NewMessage("changes.lost", "N", t.Number)
	case TurnPartial:
		return NewMessage("changes.partial", "N", t.Number)
	default:
		return nil
	}
}

// Doubt says why putting a file back could destroy work that is not the session's.
type Doubt string

// The doubts. They are stored, so their values never change.
const (
	ChangedSince   Doubt = "since"
	ChangedBetween Doubt = "between" // two of its turns
	OtherSession   Doubt = "session"
	MaybeUser      Doubt = "user"
	MovedIn        Doubt = "moved-in" // from where it was not covered
	Midway         Doubt = "midway"   // it was first covered after it may have changed
	FollowedHead   Doubt = "followed" // git changed it in a pull, a switch or the like, and nothing else did
	PartlyFollowed Doubt = "mixed"    // git changed it so, and it has other changes too
	GitMoved       Doubt = "git"      // there has been a switch, a pull, a rebase or a stash since
)

// A ChangedFile is one file of a [ChangeSet].
type ChangedFile struct {
	ID      string     `json:"id"`   // stands for its name, which need not be text
	Path    string     `json:"path"` // from the project's folder, if it is in there
	From    string     `json:"from,omitempty"`
	FromID  string     `json:"from_id,omitempty"`
	Kind    ChangeKind `json:"kind"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Doubt   Doubt      `json:"doubt,omitempty"`
	// Obstacle says why it cannot be restored at all.
	Obstacle *Message `json:"obstacle,omitempty"`
	// Restored says that it is as it was before.
	Restored bool `json:"restored,omitempty"`
	// Staged says that its entry in git's index has changed, and is put back with it.
	Staged bool `json:"staged,omitempty"`
	// Ignored says that git ignores it, or the file that it is a copy of. Its content stays on this machine.
	Ignored bool `json:"ignored,omitempty"`
}

// Is reports whether a full path is its name, or was before a rename.
func (f ChangedFile) Is(path string) bool {
	id := FileID(path)
	return id == f.ID || id == f.FromID
}

// FileID stands for a full path.
func FileID(path string) string { return Digest(path)[:16] }

// Restorable reports whether putting it back is possible and would change it.
func (f ChangedFile) Restorable() bool { return f.Obstacle == nil && !f.Restored }

// A Scope is a set of changes: all of a session's, one turn's, or those that git sees in its project.
type Scope struct {
	Session string `json:"session"`
	Turn    int    `json:"turn,omitempty"`
	Git     bool   `json:"git,omitempty"`
	// Rest stands for the files that an unfinished restore did not reach.
	Rest bool `json:"rest,omitempty"`
}

// A ChangeSet is the files in a [Scope].
type ChangeSet struct {
	Root  string        `json:"root"`
	Turns []Turn        `json:"turns"` // all of the session's
	Files []ChangedFile `json:"files"`
	// Obstacle says why none of them can be restored.
	Obstacle *Message `json:"obstacle,omitempty"`
	// Gaps say what the checkpoints leave out.
	Gaps []*Message `json:"gaps,omitempty"`
	// Moved says what git has done since: a switch, a pull, a rebase or a stash.
	Moved *Message `json:"moved,omitempty"`
	// Commits names those that were made in these turns. A restore leaves them alone.
	Commits *Message `json:"commits,omitempty"`
	// Left is the number of files that an unfinished restore did not reach.
	Left int `json:"left,omitempty"`
	// Missed says that the session has worked since its last turn here, without checkpoints.
	Missed bool `json:"missed,omitempty"`
}

// ErrTurnOpen is the obstacle that [CloseTurn] removes.
var ErrTurnOpen = NewMessage("changes.busy")

// Changed asks for the files in a scope.
type Changed struct {
	forDevices
	answer[ChangeSet]
	Scope
}

// QueryName implements [Query].
func (Changed) QueryName() string { return "changed" }

// TargetID implements [Targeted].
func (q Changed) TargetID() string { return q.Session }

// FileDiff asks what has changed in one of them.
type FileDiff struct {
	forDevices
	answer[Comparison]
	Scope
	File string `json:"file"` // its id
}

// QueryName implements [Query].
func (FileDiff) QueryName() string { return "file-diff" }

// TargetID implements [Targeted].
func (q FileDiff) TargetID() string { return q.Session }

// FileDiffs asks the same of many. The answer has the first of them, and as many more as make up some megabytes.
type FileDiffs struct {
	forDevices
	answer[[]Comparison]
	Scope
	Files []string `json:"files"` // their ids
}

// QueryName implements [Query].
func (FileDiffs) QueryName() string { return "file-diffs" }

// TargetID implements [Targeted].
func (q FileDiffs) TargetID() string { return q.Session }

// AskDiffs gives the comparisons of all these files, however many queries that takes.
func AskDiffs(ctx context.Context, client Client, scope Scope, ids []string) ([]Comparison, error) {
	const atOnce = 5000 // which leaves the query far below the limit on its size
	var all []Comparison
	for len(all) < len(ids) {
		rest := ids[len(all):]
		some, err := Ask(ctx, client, FileDiffs{Scope: scope, Files: rest[:min(len(rest), atOnce)]})
		if err != nil {
			return all, err
		}
		if len(some) == 0 || len(some) > len(rest) { // which only another machine's mistake could bring
			return all, NewMessage("changes.noFile")
		}
		all = append(all, some...)
	}
	return all, nil
}

// A Comparison is a diff in the form of [FileChange.Diff], and what a diff cannot show.
type Comparison struct {
	Diff    string     `json:"diff,omitempty"`
	Remarks []*Message `json:"remarks,omitempty"`
}

// Restore puts files back as they were before a scope. If one has a doubt and is not forced, none is touched.
// It fails unless every one of them has been put back.
type Restore struct {
	forDevices
	Scope
	Files  []string `json:"files"` // ids
	Forced []string `json:"forced,omitempty"`
	// Picks stands in for the two lists where they would be too long to send.
	Picks *FileSelection `json:"picks,omitempty"`
}

// ActionName implements [Action].
func (Restore) ActionName() string { return "restore" }

// TargetID implements [Targeted].
func (a Restore) TargetID() string { return a.Session }

// CloseTurn takes the last checkpoint of a turn whose agent never said that it was over.
type CloseTurn struct {
	forDevices
	Session string `json:"session"`
}

// ActionName implements [Action].
func (CloseTurn) ActionName() string { return "close-turn" }

// TargetID implements [Targeted].
func (a CloseTurn) TargetID() string { return a.Session }
