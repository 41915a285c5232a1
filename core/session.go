package core

import (
	"cmp"
	"time"

	"skerry/platform/pane"
	"skerry/platform/process"
)

// State says what a session is doing.
type State string

// The states of a session.
const (
	Working State = "working"
	Waiting State = "waiting" // for a person
	Idle    State = "idle"
	Done    State = "done"
	Failed  State = "failed"
	Ended   State = "ended"
)

// QuietAfter is how long a working session may be silent before screens say so.
const QuietAfter = 2 * time.Minute

// A Session is one conversation with one agent.
type Session struct {
	ID string `json:"id"`
	Facts
	State State `json:"state"`
	// Dismissed says that the user has taken this state out of the inbox.
	Dismissed bool   `json:"dismissed,omitempty"`
	Notes     []Note `json:"notes,omitempty"` // not yet dismissed, oldest first
	Muted     bool   `json:"muted,omitempty"`
	Stopping  bool   `json:"stopping,omitempty"` // the user has asked it to
	// EndingAt is when its agent said that the turn was over, while a hook of the user's may yet send it back to work.
	EndingAt time.Time `json:"ending_at,omitzero"`
	// Reports says that its agent has been heard from. Until then its state goes by its terminal.
	Reports bool `json:"reports,omitempty"`
	// Revision goes up when its timeline or its changed files do without a word from it.
	Revision int `json:"revision,omitempty"`

	Task       string      `json:"task,omitempty"` // the latest prompt
	Step       Step        `json:"step,omitzero"`
	Steps      int         `json:"steps"`              // in this turn
	Question   string      `json:"question,omitempty"` // what it asks in its terminal, if known
	Result     string      `json:"result,omitempty"`   // how the last turn ended
	Plan       []PlanItem  `json:"plan,omitempty"`
	Subagents  []string    `json:"subagents,omitempty"` // those at work
	LatestEdit *FileChange `json:"latest_edit,omitempty"`
	Added      int         `json:"added"`
	Removed    int         `json:"removed"`
	Usage      Usage       `json:"usage,omitzero"`
	Evidence   Evidence    `json:"evidence,omitzero"`
	Streaming  Streaming   `json:"streaming,omitzero"`
	Relations  []Relation  `json:"ties,omitempty"`
	// AtLimit says that its latest turn failed on a limit of its plan.
	AtLimit bool `json:"at_limit,omitempty"`
	// Machine names the one that it runs on, if that is another. Offline is since when that cannot be reached.
	Machine string    `json:"machine,omitempty"`
	Offline time.Time `json:"offline_since,omitzero"`

	StartedAt time.Time `json:"started_at"`
	ChangedAt time.Time `json:"changed_at"` // when it entered State
	HeardAt   time.Time `json:"heard_at"`
}

// Live reports whether the session may still do something.
func (s *Session) Live() bool { return s.State != Ended }

// Busy reports whether a turn is under way.
func (s *Session) Busy() bool { return s.State == Working || s.State == Waiting }

// HasTerminal reports whether it is known where the session's terminal is.
func (s *Session) HasTerminal() bool {
	return s.Live() && (s.Hosting.Terminal != "" || s.Runner.PID != 0 && !s.Runner.Shared && !s.Runner.Unattended)
}

// Facts describe a session. In an event, an empty field means "unchanged".
type Facts struct {
	Agent      string  `json:"agent"`
	Label      string  `json:"label"` // the agent's name for people
	Chip       string  `json:"chip"`  // the agent in two letters
	Native     string  `json:"native_id"`
	Cwd        string  `json:"cwd"`
	Project    string  `json:"project"`
	Root       string  `json:"root"`                 // the project's folder
	Repository string  `json:"repository,omitempty"` // the main one, if that is a worktree
	Branch     string  `json:"branch,omitempty"`
	Title      string  `json:"title"`
	Model      string  `json:"model,omitempty"`
	Mode       string  `json:"mode,omitempty"` // the permission mode, in the agent's own word
	Transcript string  `json:"transcript,omitempty"`
	Account    string  `json:"account,omitempty"`     // the folder with its agent's login and conversations
	Turn       string  `json:"native_turn,omitempty"` // the agent's id for the latest
	Runner     Runner  `json:"runner,omitzero"`
	Hosting    Hosting `json:"hosting,omitzero"`
	Link       string  `json:"link,omitempty"` // to the session on its vendor's site
}

// With gives the facts as news changes them.
func (f Facts) With(news Facts) Facts {
	if news.Project != "" {
		f.Project = news.Project
		f.Root = news.Root
		f.Repository = news.Repository
		f.Branch = news.Branch
	}
	f.Agent = newerFact(f.Agent, news.Agent)
	f.Label = newerFact(f.Label, news.Label)
	f.Chip = newerFact(f.Chip, news.Chip)
	f.Native = newerFact(f.Native, news.Native)
	f.Cwd = newerFact(f.Cwd, news.Cwd)
	f.Turn = newerFact(f.Turn, news.Turn)
	f.Model = newerFact(f.Model, news.Model)
	f.Mode = newerFact(f.Mode, news.Mode)
	f.Transcript = newerFact(f.Transcript, news.Transcript)
	f.Account = newerFact(f.Account, news.Account)
	f.Link = newerFact(f.Link, news.Link)
	f.Runner = cmp.Or(news.Runner, f.Runner)
	f.Hosting = cmp.Or(news.Hosting, f.Hosting)
	return f
}

func newerFact(known, news string) string { return cmp.Or(Clip(news, 4<<10), known) }

// A Runner is the process that runs a session's turns. The session ends with it.
type Runner struct {
	process.ID
	// Recognised says that this is a built-in agent's own program. What it
	// starts may not answer requests.
	Recognised bool `json:"recognised,omitempty"`
	// Shared says that it serves several terminals, so it tells nothing about this session's.
	Shared bool `json:"shared,omitempty"`
	// Unattended says that it has no person to ask, as under claude -p.
	Unattended bool `json:"unattended,omitempty"`
	// InTerminal says that it had one, and is of no use without, though its process may linger.
	InTerminal bool   `json:"in_terminal,omitempty"`
	TmuxSocket string `json:"tmux_socket,omitempty"`
	TmuxPane   string `json:"tmux_pane,omitempty"`
	// Outside tmux, where its terminal program says that it is.
	Tab pane.Tab `json:"tab,omitzero"`
}

// Note gives the latest of its notes, or the zero Note.
func (s *Session) Note() Note {
	if len(s.Notes) == 0 {
		return Note{}
	}
	return s.Notes[len(s.Notes)-1]
}

// A Note is something that a session has told the user without waiting, or
// Skerry's warning about it. A long one is whole only in the log.
type Note struct {
	ID      string    `json:"id"`
	Title   string    `json:"title,omitempty"`
	Text    string    `json:"text"`
	Warning *Message  `json:"warning,omitempty"`
	At      time.Time `json:"at"`
}

// A Step is what a working session is doing now. The zero Step is thinking.
type Step struct {
	Kind   CallKind `json:"kind"`
	Target string   `json:"target,omitempty"`
}

// PlanStatus says how far an item of a plan has come.
type PlanStatus string

// The statuses of a plan's item.
const (
	PlanPending   PlanStatus = "pending"
	PlanActive    PlanStatus = "in_progress"
	PlanCompleted PlanStatus = "completed"
	PlanDeleted   PlanStatus = "deleted" // only in an event
)

// A PlanItem is one entry of an agent's to-do list.
type PlanItem struct {
	ID     string     `json:"id,omitempty"`
	Text   string     `json:"text"`
	Status PlanStatus `json:"status"`
}

// A SessionRecord is a session with what the hub must remember across a restart.
type SessionRecord struct {
	Session
	Phase   State     `json:"phase"`            // State, leaving aside whether it waits for a person
	Grants  []string  `json:"grants,omitempty"` // from "Allow for this session"
	TurnAt  time.Time `json:"turn_at,omitzero"`
	Renamed bool      `json:"renamed,omitempty"` // by the user
	Parked  bool      `json:"parked,omitempty"`  // its own turn is over, but its subagents' are not
	// Rested is the phase to go back to after a compaction between turns.
	Rested State `json:"rested,omitempty"`
}
