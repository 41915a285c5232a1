package core

import (
	"io"
	"time"
)

func init() {
	declare(
		Launch{},
		Launched{},
		Launchable{},
		TaskToCopy{},
		Resume{},
		End{},
		ForgetLost{},
		Recordings{},
		RecordingPart{},
	)
}

// MaxTask is the longest task, in bytes. Systems take one argument of not much more.
const MaxTask = 100_000

// LaunchChoices are how the user wants an agent started. The zero LaunchChoices leave all to the agent's own settings.
type LaunchChoices struct {
	Model     string `json:"model,omitempty"`
	Mode      string `json:"mode,omitempty"`
	Arguments string `json:"arguments,omitempty"` // split as a shell would
	NoRemote  bool   `json:"no_remote,omitempty"`
	Raw       bool   `json:"raw,omitempty"` // in its own terminal screens, though it could run as a server
}

// A LaunchOption is one agent in the launcher.
type LaunchOption struct {
	Identity
	Program    string        `json:"program,omitempty"` // empty if it is not installed
	Modes      []string      `json:"modes,omitempty"`
	Model      bool          `json:"model,omitempty"` // one can be named
	Structured bool          `json:"structured,omitempty"`
	Reviews    bool          `json:"reviews,omitempty"`
	Remote     bool          `json:"remote,omitempty"`
	NoRemote   *Message      `json:"no_remote,omitempty"` // why that is off by itself
	Choices    LaunchChoices `json:"choices"`             // as they were last made
}

// Hosting says where a session that Skerry started runs.
type Hosting struct {
	Terminal   string `json:"terminal"`
	Structured bool   `json:"structured,omitempty"`
	// Fragile says that it runs without tmux, and so ends with Skerry.
	Fragile  bool     `json:"fragile,omitempty"`
	Worktree Worktree `json:"worktree,omitzero"`
}

// A Worktree is one that Skerry made.
type Worktree struct {
	Path       string `json:"path"`
	Branch     string `json:"branch"`
	Repository string `json:"repository"`
}

// Streaming is a reply, or a command's output, that is still arriving.
type Streaming struct {
	Call string `json:"call,omitempty"` // the command's id
	Text string `json:"text"`
}

// A LostSession session was running in Skerry when its machine, or its terminal, went down.
type LostSession struct {
	Session string `json:"session"`
	Title   string `json:"title"`
}

// A Stream is a terminal: its output to read, and its keys to write.
type Stream interface {
	io.ReadWriteCloser
	Resize(size Size) error
}

// Size is that of a terminal.
type Size struct {
	Columns int `json:"columns"`
	Rows    int `json:"rows"`
	// Drawn, on opening one, asks for [Picture]s in place of its output.
	Drawn bool `json:"drawn,omitempty"`
}

// Bounded gives the nearest size that a terminal can have.
func (s Size) Bounded() Size {
	return Size{Columns: min(max(s.Columns, 2), 500), Rows: min(max(s.Rows, 2), 250)}
}

// Launch starts a session.
type Launch struct {
	forDevices
	Ticket   string        `json:"ticket"` // for [Launched]
	Machine  string        `json:"machine,omitempty"`
	Agent    string        `json:"agent"`
	Folder   string        `json:"folder"`
	Task     string        `json:"task,omitempty"`
	Images   []string      `json:"images,omitempty"`
	Worktree bool          `json:"worktree,omitempty"`
	Choices  LaunchChoices `json:"choices"`
	Remember bool          `json:"remember,omitempty"`
	// From is the session whose work it takes up. It uses the account that this work has had with its agent.
	From string `json:"from,omitempty"`
}

// ActionName implements [Action].
func (Launch) ActionName() string { return "launch" }

// Launched asks for the session that a [Launch] has started.
type Launched struct {
	forDevices
	answer[Session]
	Ticket string `json:"ticket"`
}

// QueryName implements [Query].
func (Launched) QueryName() string { return "launched" }

// TargetID implements [Targeted].
func (q Launched) TargetID() string { return q.Ticket }

// Launchable asks what can be started, and where.
type Launchable struct {
	forDevices
	answer[LaunchMenu]
	Machine string `json:"machine,omitempty"`
}

// QueryName implements [Query].
func (Launchable) QueryName() string { return "launchable" }

// A LaunchMenu lists the agents and the projects, each most recently used first.
type LaunchMenu struct {
	Agents   []LaunchOption `json:"agents"`
	Projects []string       `json:"projects"`
	Home     string         `json:"home"`
	// Machine is the one that these are of, and Machines all that can be asked. This one has no name there.
	Machine  string   `json:"machine,omitempty"`
	Machines []string `json:"machines,omitempty"`
}

// TaskToCopy asks for the latest task that its agent could not be given.
type TaskToCopy struct{ answer[string] }

// QueryName implements [Query].
func (TaskToCopy) QueryName() string { return "task-to-copy" }

// Resume goes on with a conversation that has ended, in its own folder.
type Resume struct {
	forDevices
	Session string `json:"session"`
}

// ActionName implements [Action].
func (Resume) ActionName() string { return "resume" }

// TargetID implements [Targeted].
func (a Resume) TargetID() string { return a.Session }

// End ends a session that Skerry started, for good, and removes its worktree if no work would be lost.
type End struct {
	forDevices
	Session string `json:"session"`
}

// ActionName implements [Action].
func (End) ActionName() string { return "end" }

// TargetID implements [Targeted].
func (a End) TargetID() string { return a.Session }

// ErrWorktreeKept means that a session has ended, but its worktree is still there.
var ErrWorktreeKept = &Message{Key: "worktree.kept"}

// ForgetLost declines to bring back the sessions that were lost.
type ForgetLost struct{ forDevices }

// ActionName implements [Action].
func (ForgetLost) ActionName() string { return "forget-lost" }

// Recordings asks for a session's, oldest first.
type Recordings struct {
	forTerminalDevices
	answer[[]Recording]
	Session string `json:"session"`
}

// QueryName implements [Query].
func (Recordings) QueryName() string { return "recordings" }

// TargetID implements [Targeted].
func (q Recordings) TargetID() string { return q.Session }

// A Recording is one file in the asciicast v2 format.
type Recording struct {
	Name string    `json:"name"`
	At   time.Time `json:"at"` // of its end
	Size int64     `json:"size"`
}

// RecordingPart asks for some of a recording's bytes. None means its end.
type RecordingPart struct {
	forTerminalDevices
	answer[[]byte]
	Session string `json:"session"`
	Name    string `json:"name"`
	Offset  int64  `json:"offset"`
}

// QueryName implements [Query].
func (RecordingPart) QueryName() string { return "recording-part" }

// TargetID implements [Targeted].
func (q RecordingPart) TargetID() string { return q.Session }
