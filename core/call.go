package core

import (
	"slices"
	"strconv"
	"strings"
)

// CallKind sorts tools by what they do.
type CallKind string

// The kinds of call.
const (
	CallRun      CallKind = "run"
	CallEdit     CallKind = "edit"
	CallRead     CallKind = "read"
	CallSearch   CallKind = "search"
	CallFetch    CallKind = "fetch"
	CallDelegate CallKind = "delegate"
	CallPlan     CallKind = "plan"
	CallCompact  CallKind = "compact"
	CallOther    CallKind = "other"
)

// A Call is one use of a tool. Command, Changes and Input together hold all
// that the agent passed to it.
type Call struct {
	ID      string       `json:"id,omitempty"` // the agent's, where it gives one
	Tool    string       `json:"tool"`
	Kind    CallKind     `json:"kind"`
	Target  string       `json:"target,omitempty"` // one line, for lists
	Reason  string       `json:"reason,omitempty"` // the agent's own account, which may be untrue
	Command string       `json:"command,omitempty"`
	Changes []FileChange `json:"changes,omitempty"`
	Input   string       `json:"input,omitempty"` // everything else, a field per line
	// Files are what it reads or, for an edit whose Changes are not known, writes.
	Files []string `json:"files,omitempty"`
	// Foreign says that Command is for PowerShell or cmd.
	Foreign bool `json:"foreign,omitempty"`
	// Bash says that it is for bash even on Windows.
	Bash bool `json:"bash,omitempty"`
	// AsksMore says that Input asks for more than the command or the edit, so no rule covers the call.
	AsksMore bool `json:"asks_more,omitempty"`
	// ByHand says that only a person may allow it.
	ByHand bool `json:"by_hand,omitempty"`
	// Fingerprint pairs the events of one call. Different calls may share it, so no allow rests on it alone.
	Fingerprint string `json:"-"`
}

// ChangeKind says what happens to a file.
type ChangeKind string

// The kinds of change.
const (
	FileEdited   ChangeKind = "edit"
	FileCreated  ChangeKind = "create"
	FileReplaced ChangeKind = "replace" // written whole; what it held is not known
	FileDeleted  ChangeKind = "delete"
	FileRenamed  ChangeKind = "rename" // only in a [ChangeSet]
)

// A FileChange is an edit to one file.
type FileChange struct {
	Kind    ChangeKind `json:"kind"`
	Path    string     `json:"path"`
	MovedTo string     `json:"moved_to,omitempty"`
	// Diff is in unified form, without file headers. A hunk may lack line numbers.
	Diff string `json:"diff,omitempty"`
}

// Count gives the number of lines added and removed.
func (c FileChange) Count() (added, removed int) {
	for line := range strings.Lines(c.Diff) {
		switch line[0] {
		case '+':
			added++
		case '-':
			removed++
		}
	}
	return added, removed
}

// Size is the length of the call's text, in bytes.
func (c Call) Size() int {
	size := len(c.Tool) + len(c.Reason) + len(c.Command) + len(c.Input)
	for _, change := range c.Changes {
		size += len(change.Path) + len(change.MovedTo) + len(change.Diff)
	}
	return size
}

// Outline gives the call without its body.
func (c Call) Outline() Call {
	return Call{ID: c.ID, Tool: Headline(c.Tool), Kind: c.Kind, Target: c.Target, Fingerprint: c.Fingerprint}
}

// Digest is equal for calls that ask for exactly the same, whatever reason the agent gives.
func (c Call) Digest() string {
	parts := []string{c.Tool, c.Fingerprint, c.Command, c.Input, strconv.FormatBool(c.AsksMore), Digest(c.Files...)}
	for _, change := range c.Changes {
		parts = append(parts, string(change.Kind), change.Path, change.MovedTo, change.Diff)
	}
	return Digest(parts...)
}

// DuplicateKey is equal for calls with the same tool and the same whole input, in the same folder of one machine.
func (c Call) DuplicateKey(machine, cwd string) string {
	return Digest(machine, cwd, c.Reason, c.Digest())[:32]
}

// Paths gives every file that the call names, as the agent wrote them.
func (c Call) Paths() []string {
	paths := slices.Clone(c.Files)
	for _, change := range c.Changes {
		paths = append(paths, change.Path)
		if change.MovedTo != "" {
			paths = append(paths, change.MovedTo)
		}
	}
	return paths
}

// OnlyEdits reports whether the call writes to files and neither moves nor deletes any.
func (c Call) OnlyEdits() bool {
	for _, change := range c.Changes {
		if change.Kind == FileDeleted || change.MovedTo != "" {
			return false
		}
	}
	return len(c.Changes) > 0
}
