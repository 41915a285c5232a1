package core

import (
	"time"
)

func init() {
	declare(
		PauseImport{},
		FindSession{},
		History{},
		Timeline{},
		Search{},
		Day{},
	)
}

// Progress says how far the import of earlier conversations has come. The zero Progress is none under way.
type Progress struct {
	Done   int  `json:"done"`
	Total  int  `json:"total"`
	Paused bool `json:"paused,omitempty"`
}

// PauseImport holds the import of earlier conversations, or lets it go on.
type PauseImport struct {
	Paused bool `json:"paused"`
}

// ActionName implements [Action].
func (PauseImport) ActionName() string { return "pause-import" }

// FindSession asks for a session, live or past.
type FindSession struct {
	forDevices
	answer[Session]
	Session string `json:"session"` // an id, or a unique prefix of one
}

// QueryName implements [Query].
func (FindSession) QueryName() string { return "find-session" }

// TargetID implements [Targeted].
func (q FindSession) TargetID() string { return q.Session }

// MaxPage is the most rows that one query gives.
const MaxPage = 500

// History asks for the sessions that have ended, latest first.
type History struct {
	forDevices
	answer[[]Session]
	Skip  int `json:"skip,omitempty"`
	Limit int `json:"limit"`
}

// QueryName implements [Query].
func (History) QueryName() string { return "history" }

// Timeline asks for a page of a session's log: its end, unless its start or an entry's Seq is given.
type Timeline struct {
	forDevices
	answer[TimelinePage]
	Session string `json:"session"`
	Before  int64  `json:"before,omitempty"`
	From    int64  `json:"from,omitempty"`
	First   bool   `json:"first,omitempty"`
	Limit   int    `json:"limit"`
}

// QueryName implements [Query].
func (Timeline) QueryName() string { return "timeline" }

// TargetID implements [Targeted].
func (q Timeline) TargetID() string { return q.Session }

// A TimelinePage is a run of entries, oldest first.
type TimelinePage struct {
	Entries []Entry `json:"entries"`
	More    bool    `json:"more,omitempty"` // in the direction that was asked for
}

// Search asks for the prompts, replies, commands and paths that hold every word of a text, latest first.
type Search struct {
	forDevices
	answer[[]Hit]
	Text  string `json:"text"`
	Limit int    `json:"limit"`
}

// QueryName implements [Query].
func (Search) QueryName() string { return "search" }

// A Hit is one entry that a search has found.
type Hit struct {
	Session string    `json:"session"`
	Agent   string    `json:"agent"`
	Chip    string    `json:"chip"`
	Project string    `json:"project"`
	Title   string    `json:"title"`
	Seq     int64     `json:"seq"`
	Kind    EventKind `json:"kind"`
	At      time.Time `json:"at"`
	Excerpt string    `json:"excerpt"`
}

// Day asks what happened between two midnights.
type Day struct {
	answer[DayReport]
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// QueryName implements [Query].
func (Day) QueryName() string { return "day" }

// DayOf gives the query for the day of a moment, in its own time zone.
func DayOf(moment time.Time) Day {
	year, month, day := moment.Date()
	midnight := func(day int) time.Time {
		at := time.Date(year, month, day, 0, 0, 0, 0, moment.Location())
		if at.Hour() == 23 { // the clocks skip this midnight
			return at.Add(time.Hour)
		}
		return at
	}
	return Day{From: midnight(day), To: midnight(day + 1)}
}

// A DayReport is one day's work. Its lists are in order of time.
type DayReport struct {
	From      time.Time    `json:"from"`
	Sessions  []DaySession `json:"sessions"`
	Tasks     []DayTask    `json:"tasks"`
	Files     []DayFile    `json:"files"`
	Approvals []Entry      `json:"approvals"`
	Waited    float64      `json:"waited_seconds"`
	Hours     []DayHour    `json:"hours"`
}

// A DaySession is a session's part in a day.
type DaySession struct {
	ID      string  `json:"id"`
	Agent   string  `json:"agent"`
	Label   string  `json:"label"`
	Project string  `json:"project"`
	Root    string  `json:"root"`
	Title   string  `json:"title"`
	Prompts int     `json:"prompts"`
	Steps   int     `json:"steps"`
	Waited  float64 `json:"waited_seconds"`
}

// A DayTask is a turn that was finished.
type DayTask struct {
	Session string    `json:"session"`
	Seq     int64     `json:"seq"`
	At      time.Time `json:"at"`
	Prompt  string    `json:"prompt"`
	Result  string    `json:"result"`
}

// A DayFile is a file that was changed, with the first session that did so.
type DayFile struct {
	Path    string `json:"path"`
	Session string `json:"session"`
}

// A DayHour is one bar of the day's chart.
type DayHour struct {
	Steps  int     `json:"steps"` // prompts and tool calls
	Waited float64 `json:"waited_seconds"`
}

// Session finds one of the day's sessions, or gives the zero one.
func (r *DayReport) Session(id string) DaySession {
	for _, s := range r.Sessions {
		if s.ID == id {
			return s
		}
	}
	return DaySession{}
}
