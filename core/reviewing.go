package core

import "time"

func init() { declare(MarkSeen{}, OpenInEditor{}) }

// MarkSeen records that the user has looked at some files' changes, or with Unseen forgets that. A file that has
// changed since it was listed is not marked, and the action then fails once it has marked the others.
type MarkSeen struct {
	forDevices
	Scope
	Files  map[string]string `json:"files"` // the [ChangedFile.Version] that was shown, by the file's id
	Unseen bool              `json:"unseen,omitempty"`
}

// ActionName implements [Action].
func (MarkSeen) ActionName() string { return "mark-seen" }

// TargetID implements [Targeted].
func (a MarkSeen) TargetID() string { return a.Session }

// OpenInEditor opens a changed file in the user's editor. It works only on the machine that has the file.
type OpenInEditor struct {
	Scope
	File string `json:"file"`           // the file's id
	Line int    `json:"line,omitempty"` // counted from 1
}

// ActionName implements [Action].
func (OpenInEditor) ActionName() string { return "open-in-editor" }

// TargetID implements [Targeted].
func (a OpenInEditor) TargetID() string { return a.Session }

// An Undo says how much of a session's latest changes the user has put back.
type Undo struct {
	Files int  `json:"files"`           // how many of the turn's files
	Whole bool `json:"whole,omitempty"` // none of the turn's own changes is left
	// Restore is the number of the turn that the latest restore is listed as. Undoing that turn brings the changes back.
	Restore int `json:"restore"`
}

// A TurnCount is the number of rows in the list of one turn's changes.
type TurnCount struct {
	Began time.Time
	Files int
}
