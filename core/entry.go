package core

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/platform/files"
)

// What an entry holds of a text. More than that goes in its body, which is kept for a shorter time.
const (
	maxEntryText   = 32 << 10
	maxEntryOutput = 400
	maxEntryFiles  = 500
	maxOutput      = 64 << 10
)

// An Entry is an event as the log keeps it: small, with any bulky body kept apart.
type Entry struct {
	Seq      int64         `json:"seq,omitempty"`
	Session  string        `json:"session,omitempty"`
	Kind     EventKind     `json:"kind,omitempty"`
	At       time.Time     `json:"at,omitzero"`
	Text     string        `json:"text,omitempty"`
	Subagent string        `json:"subagent,omitempty"`
	Call     Call          `json:"call,omitzero"`
	Request  string        `json:"request,omitempty"`
	Cwd      string        `json:"cwd,omitempty"` // of a request
	Plan     []PlanItem    `json:"plan,omitempty"`
	Warning  *Message      `json:"warning,omitempty"`
	Took     time.Duration `json:"took,omitempty"`
	Unsure   bool          `json:"unsure,omitempty"`
	Relation Relation      `json:"tie,omitzero"`

	Body       *Body       `json:"-"` // on its way to the store
	HasBody    bool        `json:"has_body,omitempty"`
	Settlement *Settlement `json:"settlement,omitempty"`
	Result     *Entry      `json:"result,omitempty"` // of a tool that has ended
}

// A Body is the whole of an entry's text or call.
type Body struct {
	Text string `json:"text,omitempty"`
	Call Call   `json:"call,omitzero"`
}

// Changes is what one step of the hub has to store.
type Changes struct {
	Sessions    []SessionRecord
	Entries     []Entry
	Settlements []Settlement
	Limits      []Limit // all of them, if any has changed
	Rewinds     []Rewind
	// Journaled is how far the store's journal is covered, once these are saved.
	Journaled uint64
}

// Empty reports whether there is nothing to store.
func (c *Changes) Empty() bool {
	return len(c.Sessions)+len(c.Entries)+len(c.Settlements)+len(c.Limits)+len(c.Rewinds) == 0
}

// A Rewind says that none of a session's entries can be later than To, whatever the clock said then.
type Rewind struct {
	Session string
	To      time.Time
}

// Entry gives the event as the log keeps it.
func (e Event) Entry() Entry {
	entry := Entry{
		Session:  e.Session,
		Kind:     e.Kind,
		At:       e.At,
		Subagent: Headline(e.Subagent),
		Request:  e.Request,
		Text: Headline(
			e.Text,
		),
		Call:     e.Call.Outline(),
		Plan:     e.Plan,
		Warning:  e.Warning,
		Took:     e.Took,
		Unsure:   e.Unsure,
		Relation: e.Relation,
	}
	body := Body{Text: strings.TrimSpace(e.Text), Call: e.Call}
	switch e.Kind {
	case Prompted, Replied, Noted, TookOver, Reviewing, Briefed:
		entry.Text = Clip(body.Text, maxEntryText)
	case ToolStarted:
		entry.Call.Command, entry.Call.Files = Clip(e.Call.Command, maxEntryText), e.Paths(maxEntryFiles)
		body.Call.Changes = nil // the edit is logged as it was made, once it has been
	case ToolFinished, ToolFailed:
		body.Text = Abridge(strings.Trim(e.Text, "\r\n"), maxOutput)
		entry.Text = Clip(body.Text, maxEntryOutput)
		body.Call = Call{Changes: e.Call.Changes}
		if e.Call.Kind == CallEdit {
			entry.Call.Files = e.Paths(maxEntryFiles)
		}
	case FilesChanged:
		entry.Call.Files = e.Paths(maxEntryFiles)
	case Asked:
		entry.Cwd = e.Cwd
	case TurnDone, TurnParked:
		entry.Text = ReplySummary(e.Text)
		body.Text = entry.Text // the whole of it is the reply before
	default:
	}
	if entry.Text != body.Text || len(body.Call.Changes) > 0 || entry.Call.Command != body.Call.Command ||
		e.Kind == Asked || body.Call.Input != "" && slices.Contains([]CallKind{CallOther, CallDelegate, CallPlan}, body.Call.Kind) {
		entry.Body = &body
	}
	return entry
}

// Paths gives the first files that the event's call names, from the root where its folder is known.
func (e Event) Paths(most int) []string {
	var paths []string
	for _, path := range e.Call.Paths() {
		if path != "" && len(path) <= 4<<10 && len(paths) < most {
			paths = append(paths, filepath.Clean(files.Under(e.Cwd, path)))
		}
	}
	return paths
}

// Searchable gives what a search looks at: prompts, replies, commands and paths.
func (e Entry) Searchable() string {
	switch e.Kind {
	case Prompted, Replied, Noted:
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
