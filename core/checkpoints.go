package core

import (
	"context"
	"time"
)

func init() {
	declare(
		ChangedFiles{},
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
	TurnOpen    TurnState = "open"    // the turn is under way
	TurnWhole   TurnState = "whole"   // the turn has both of its checkpoints
	TurnPartial TurnState = "partial" // Skerry missed its start or its end
	TurnLate    TurnState = "late"    // a checkpoint finished after the agent had moved on
	TurnLost    TurnState = "lost"    // its checkpoints could not be stored

	TurnRestoring  TurnState = "restoring"  // a restore that is under way
	TurnUnfinished TurnState = "unfinished" // a restore that was cut short
)

// A Turn is the time between two checkpoints of a session. A checkpoint records the state of the project's files.
type Turn struct {
	Number  int       `json:"number"`
	Prompt  string    `json:"prompt,omitempty"`
	Restore bool      `json:"restore,omitempty"` // the turn is the user's restore, not the agent's work
	State   TurnState `json:"state"`
	At      time.Time `json:"at"`
	Files   int       `json:"files"` // how many files the turn changed
	// Uncovered says that the turn changed something that checkpoints do not cover. Adding to a build's output does not
	// count.
	Uncovered bool `json:"uncovered,omitempty"`
}

// ChangedNothing reports whether the turn is known to have left all files as they were.
func (t Turn) ChangedNothing() bool { return t.Files == 0 && !t.Uncovered && t.Gap() == nil }

// Unrecorded reports whether what the turn changed is not known.
func (t Turn) Unrecorded() bool { return t.State == TurnLate || t.State == TurnLost }

// Gap says what the turn's checkpoints lack. It returns nil if they lack nothing.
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
	ChangedSince       Doubt = "since"    // the file has changed since the session changed it
	ChangedBetween     Doubt = "between"  // the file changed between two of the session's turns
	OtherSession       Doubt = "session"  // another session may have made the change
	MaybeUser          Doubt = "user"     // the user may have made the change
	MovedIn            Doubt = "moved-in" // the file came from a place that checkpoints do not cover
	CoveredLate        Doubt = "midway"   // checkpoints first covered the file after it may have changed
	ChangedByGit       Doubt = "followed" // git changed the file in a pull, a switch or the like, and nothing else did
	PartlyChangedByGit Doubt = "mixed"    // git changed the file in that way, and it has other changes too
	GitMoved           Doubt = "git"      // there has been a switch, a pull, a rebase or a stash since
)

// A ChangedFile is one file of a [ChangeSet].
type ChangedFile struct {
	ID      string     `json:"id"`                // see [FileID]; a file's name need not be valid text
	Path    string     `json:"path"`              // relative to the project's folder, if the file is in there
	From    string     `json:"from,omitempty"`    // the path before a rename
	FromID  string     `json:"from_id,omitempty"` // the id before a rename
	Kind    ChangeKind `json:"kind"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Doubt   Doubt      `json:"doubt,omitempty"`
	// Obstacle says why the file cannot be restored at all.
	Obstacle *Message `json:"obstacle,omitempty"`
	// Restored says that the file is already as it was before.
	Restored bool `json:"restored,omitempty"`
	// Staged says that the file's entry in git's index has changed. A restore puts that back too.
	Staged bool `json:"staged,omitempty"`
	// Ignored says that git ignores the file, or the file that it is a copy of. Its content stays on this machine.
	Ignored bool `json:"ignored,omitempty"`

	// Version changes whenever the file's diff does. It also changes when Skerry starts again.
	Version string `json:"version,omitempty"`
	// Seen says that the user has marked the file as seen, as it is now.
	Seen bool `json:"seen,omitempty"`
	// SinceSeen is set if the user has seen an earlier state of the file. It counts the lines that have changed since.
	SinceSeen *LineCount `json:"since_seen,omitempty"`
}

// A LineCount says how many lines a change adds and removes.
type LineCount struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Is reports whether a full path names the file, or did so before a rename.
func (f ChangedFile) Is(path string) bool {
	id := FileID(path)
	return id == f.ID || id == f.FromID
}

// FileID returns the id that stands for a full path in actions and queries.
func FileID(path string) string { return Digest(path)[:16] }

// Restorable reports whether the file can be put back, and that would change it.
func (f ChangedFile) Restorable() bool { return f.Obstacle == nil && !f.Restored }

// A Scope selects a set of changes. By default those are all of a session's changes.
type Scope struct {
	Session string `json:"session"`
	Turn    int    `json:"turn,omitempty"` // selects the turn with this number
	Git     bool   `json:"git,omitempty"`  // selects the changes that git sees in the session's project
	// Branch, with Git, selects all that differs from where the branch has left its base.
	Branch bool `json:"branch,omitempty"`
	// Rest selects the files that an unfinished restore did not reach.
	Rest bool `json:"rest,omitempty"`
}

// A ChangeSet lists the changed files in a [Scope].
type ChangeSet struct {
	Root  string        `json:"root"`  // the project's folder
	Turns []Turn        `json:"turns"` // all of the session's turns, whatever the scope
	Files []ChangedFile `json:"files"`
	// Obstacle says why none of the files can be restored.
	Obstacle *Message `json:"obstacle,omitempty"`
	// Gaps say what the checkpoints leave out.
	Gaps []*Message `json:"gaps,omitempty"`
	// Moved says what git has done since: a switch, a pull, a rebase or a stash.
	Moved *Message `json:"moved,omitempty"`
	// Commits names the commits that were made in these turns. A restore leaves them alone.
	Commits *Message `json:"commits,omitempty"`
	// Left is the number of files that an unfinished restore did not reach.
	Left int `json:"left,omitempty"`
	// Missed says that the session has worked, without checkpoints, since the last turn in Turns.
	Missed bool `json:"missed,omitempty"`
}

// ErrTurnOpen is the obstacle that [CloseTurn] removes.
var ErrTurnOpen = NewMessage("changes.busy")

// ChangedFiles asks for the changed files in a scope.
type ChangedFiles struct {
	forDevices
	answer[ChangeSet]
	Scope
}

// QueryName implements [Query].
func (ChangedFiles) QueryName() string { return "changed" }

// TargetID implements [Targeted].
func (q ChangedFiles) TargetID() string { return q.Session }

// DiffOptions say what a [Comparison] is to hold.
type DiffOptions struct {
	// SinceSeen starts the diff at the state in which the user last saw the file, if there is one.
	SinceSeen bool `json:"since_seen,omitempty"`
	// WithText asks for [Comparison.Text].
	WithText bool `json:"with_text,omitempty"`
}

// FileDiff asks what has changed in one file of a scope.
type FileDiff struct {
	forDevices
	answer[Comparison]
	Scope
	DiffOptions
	File string `json:"file"` // the file's id
}

// QueryName implements [Query].
func (FileDiff) QueryName() string { return "file-diff" }

// TargetID implements [Targeted].
func (q FileDiff) TargetID() string { return q.Session }

// FileDiffs is [FileDiff] for many files. The answer covers the first file, and as many of the following ones as fit
// in a few megabytes.
type FileDiffs struct {
	forDevices
	answer[[]Comparison]
	Scope
	DiffOptions
	Files []string `json:"files"` // the files' ids
}

// QueryName implements [Query].
func (FileDiffs) QueryName() string { return "file-diffs" }

// TargetID implements [Targeted].
func (q FileDiffs) TargetID() string { return q.Session }

// AskDiffs returns the comparisons of all these files, however many queries that takes.
func AskDiffs(ctx context.Context, client Client, scope Scope, ids []string) ([]Comparison, error) {
	const idsPerQuery = 5000 // keeps a query far below the limit on its size
	var all []Comparison
	for len(all) < len(ids) {
		rest := ids[len(all):]
		batch := rest[:min(len(rest), idsPerQuery)]
		answered, err := Ask(ctx, client, FileDiffs{Scope: scope, Files: batch})
		if err != nil {
			return all, err
		}
		if len(answered) == 0 || len(answered) > len(rest) { // only a faulty remote machine answers so
			return all, NewMessage("changes.noFile")
		}
		all = append(all, answered...)
	}
	return all, nil
}

// A Comparison holds a file's diff in the form of [FileChange.Diff], and remarks on changes that a diff cannot show.
type Comparison struct {
	Diff    string     `json:"diff,omitempty"`
	Remarks []*Message `json:"remarks,omitempty"`
	// Lines is the number of lines in the file after the change. It is zero if the file's text cannot be had.
	Lines int `json:"lines,omitempty"`
	// Text is the whole file after the change, if that was asked for. It has the lines between the diff's hunks.
	Text string `json:"text,omitempty"`
}

// Restore puts files back as they were before a scope. If any file has a [Doubt] and is not forced, no file is
// touched. The action fails unless every file has been put back.
type Restore struct {
	forDevices
	Scope
	Files  []string `json:"files"`            // the ids of files without a doubt
	Forced []string `json:"forced,omitempty"` // the ids of files to restore in spite of a doubt
	// Picks replaces Files and Forced when those would be too long to send.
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
