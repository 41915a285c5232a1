package core

import (
	"path/filepath"
	"strings"
	"time"

	"skerry/platform/files"
)

// Limits on what the log keeps of an event. Text that does not fit in an entry goes in the entry's body,
// which is kept for a shorter time.
const (
	maxEntryText   = 32 << 10 // bytes of a prompt, a reply or a command
	maxEntryOutput = 400      // bytes of a tool's output
	maxEntryFiles  = 500      // number of paths
	maxBodyOutput  = 64 << 10 // bytes of a tool's output in the body
	maxPathLength  = 4 << 10  // bytes
)

// An Entry is an event as the log keeps it: small, with any bulky [Body] kept apart. Most fields are as in [Event].
type Entry struct {
	Seq       int64         `json:"seq,omitempty"` // the entry's number in the log, which the store assigns
	Session   string        `json:"session,omitempty"`
	Kind      EventKind     `json:"kind,omitempty"`
	At        time.Time     `json:"at,omitzero"`
	Text      string        `json:"text,omitempty"`
	Subagent  string        `json:"subagent,omitempty"`
	Call      Call          `json:"call,omitzero"`
	Request   string        `json:"request,omitempty"`
	Cwd       string        `json:"cwd,omitempty"`       // only for a request
	Questions []string      `json:"questions,omitempty"` // only for a request; the first line of each
	Plan      []PlanItem    `json:"plan,omitempty"`
	Warning   *Message      `json:"warning,omitempty"`
	Took      time.Duration `json:"took,omitempty"`
	Unsure    bool          `json:"unsure,omitempty"`
	// Renames, for FilesChanged, is how many of the files are there twice, with an old name and a new one.
	Renames  int      `json:"renames,omitempty"`
	Relation Relation `json:"tie,omitzero"`

	// Body is set only while the entry is on its way to the store.
	Body *Body `json:"-"`
	// HasBody says that the store has a body for the entry. Ask for it with [EntryBody].
	HasBody bool `json:"has_body,omitempty"`
	// Settlement says how the entry's request was answered.
	Settlement *Settlement `json:"settlement,omitempty"`
	// Result, in the entry for a tool's start, is the entry for its end.
	Result *Entry `json:"result,omitempty"`
}

// A Body is the whole of an entry's text or call.
type Body struct {
	Text string `json:"text,omitempty"`
	Call Call   `json:"call,omitzero"`
}

// StoreBatch is what one step of the hub has to store.
type StoreBatch struct {
	Sessions    []SessionRecord
	Entries     []Entry
	Settlements []Settlement
	Limits      []PlanLimit // all plan limits, if any of them has changed
	Rewinds     []Rewind
	// Journaled is the number of the last record in the store's journal that these changes cover.
	Journaled uint64
}

// Empty reports whether there is nothing to store.
func (c *StoreBatch) Empty() bool {
	return len(c.Sessions)+len(c.Entries)+len(c.Settlements)+len(c.Limits)+len(c.Rewinds) == 0
}

// A Rewind tells the store to date a session's entries no later than To, because the clock has been set back.
type Rewind struct {
	Session string
	To      time.Time
}

// Entry returns the event as the log keeps it.
func (e Event) Entry() Entry {
	entry := Entry{
		Session:  e.Session,
		Kind:     e.Kind,
		At:       e.At,
		Subagent: FirstLine(e.Subagent),
		Request:  e.Request,
		Text:     FirstLine(e.Text),
		Call:     e.Call.Outline(),
		Plan:     e.Plan,
		Warning:  e.Warning,
		Took:     e.Took,
		Unsure:   e.Unsure,
		Relation: e.Relation,
	}
	body := Body{Text: strings.TrimSpace(e.Text), Call: e.Call}
	switch e.Kind {
	case Prompted, Replied, NoteLeft, TookOver, Reviewing, Briefed:
		entry.Text = Clip(body.Text, maxEntryText)
	case ToolStarted:
		entry.Call.Command = Clip(e.Call.Command, maxEntryText)
		entry.Call.Files = e.Paths(maxEntryFiles)
		body.Call.Changes = nil // the tool's end logs the edit as it was really made
	case ToolFinished, ToolFailed:
		body.Text = Abridge(strings.Trim(e.Text, "\r\n"), maxBodyOutput)
		entry.Text = Clip(body.Text, maxEntryOutput)
		body.Call = Call{Changes: e.Call.Changes}
		if e.Call.Kind == CallEdit {
			entry.Call.Files = e.Paths(maxEntryFiles)
		}
	case FilesChanged:
		entry.Call.Files = e.Paths(maxEntryFiles)
		entry.Renames = min(e.Renames, len(entry.Call.Files)/2)
	case Asked:
		entry.Cwd = e.Cwd
		for _, question := range e.Questions {
			entry.Questions = append(entry.Questions, FirstLine(question.Text))
		}
	case TurnDone, AwaitingSubagents:
		entry.Text = ReplySummary(e.Text)
		body.Text = entry.Text // the reply's own entry already has the whole text
	default:
	}
	if needsBody(&entry, &body) {
		entry.Body = &body
	}
	return entry
}

// needsBody reports whether body holds anything worth keeping that entry lacks.
func needsBody(entry *Entry, body *Body) bool {
	shortened := entry.Text != body.Text || entry.Call.Command != body.Call.Command
	if shortened || len(body.Call.Changes) > 0 || entry.Kind == Asked {
		return true
	}
	switch body.Call.Kind {
	case CallOther, CallDelegate, CallPlan:
		return body.Call.Input != ""
	default:
		return false
	}
}

// Paths returns up to limit of the files that the event's call names. They are absolute if the event has a folder.
func (e Event) Paths(limit int) []string {
	var paths []string
	for _, path := range e.Call.Paths() {
		if path != "" && len(path) <= maxPathLength && len(paths) < limit {
			paths = append(paths, filepath.Clean(files.Under(e.Cwd, path)))
		}
	}
	return paths
}

// Searchable returns the text that a search looks at: a prompt, a reply, a command or paths.
func (e Entry) Searchable() string {
	switch e.Kind {
	case Prompted, Replied, NoteLeft:
		return e.Text
	case ToolStarted, FilesChanged:
		if e.Call.Command != "" {
			return e.Call.Command
		}
		if len(e.Call.Files) > 0 && e.Call.Kind != CallSearch {
			return strings.Join(e.Call.Files, "\n")
		}
		return e.Call.Target
	default:
		return ""
	}
}
