package core

import (
	"time"
)

func init() {
	declare(
		OutboxItems{},
		Abilities{},
		SendMessage{},
		RunCommand{},
		SendFiles{},
		EditMessage{},
		Withdraw{},
		Stop{},
		Rename{},
		Mute{},
	)
}

// ErrPaneBusy says that nothing was typed into a terminal, because it holds a draft or a dialog.
var ErrPaneBusy = NewMessage("talk.paneBusy")

// InPane reports whether keys in its tmux pane reach this session's agent, and no other's.
func (r Runner) InPane() bool { return r.Recognised && !r.Unattended && !r.Shared && r.TmuxPane != "" }

// OutboxKind says what is on its way to a session.
type OutboxKind string

// The kinds of parcel. They are stored, so their values never change.
const (
	OutboxMessage OutboxKind = "message"
	OutboxFile    OutboxKind = "file"
	OutboxFolder  OutboxKind = "folder"
	OutboxNote    OutboxKind = "note" // Skerry's own words for the next turn, which no screen lists
)

// OutboxState says how far a parcel has come.
type OutboxState string

// The states of a parcel. One that has left Queued is never sent again.
const (
	Queued      OutboxState = "queued"
	Unconfirmed OutboxState = "unconfirmed" // sent, but not yet in the agent's own record
	Delivered   OutboxState = "delivered"
	Undelivered OutboxState = "undelivered"
)

// An OutboxItem is a message, a file or a folder for a session.
type OutboxItem struct {
	ID      string      `json:"id"`
	Session string      `json:"session"`
	Kind    OutboxKind  `json:"kind"`
	State   OutboxState `json:"state"`
	Text    string      `json:"text"`           // the message, or the file's name
	Path    string      `json:"path,omitempty"` // of the copy, the folder, or the file that a message went as
	Size    int64       `json:"size,omitempty"`
	Window  string      `json:"window,omitempty"` // the title of the one that the user came from
	Why     *Message    `json:"why,omitempty"`    // it is held up, or was not delivered
	At      time.Time   `json:"at"`
	SentAt  time.Time   `json:"sent_at,omitzero"`
	// FailedAt is when the sender was told that it has not arrived, or may not have.
	FailedAt time.Time `json:"failed_at,omitzero"`
}

// InFile reports whether it is a message that went as a file.
func (p OutboxItem) InFile() bool { return p.Kind == OutboxMessage && p.Path != "" }

// Held reports whether it waits because its session's turn was stopped or failed.
func (p OutboxItem) Held() bool { return p.Why != nil && p.Why.Is(ErrHeld) }

// OutboxItems asks for those of the last day, oldest first.
type OutboxItems struct {
	forDevices
	answer[[]OutboxItem]
}

// QueryName implements [Query].
func (OutboxItems) QueryName() string { return "parcels" }

// Abilities asks what a session can be told now.
type Abilities struct {
	forDevices
	answer[DisabledReasons]
	Session string `json:"session"`
}

// QueryName implements [Query].
func (Abilities) QueryName() string { return "abilities" }

// TargetID implements [Targeted].
func (q Abilities) TargetID() string { return q.Session }

// DisabledReasons say why something cannot be done. A nil one can.
type DisabledReasons struct {
	Send   *Message `json:"send,omitempty"` // a message or a file
	Wake   *Message `json:"wake,omitempty"`
	Stop   *Message `json:"stop,omitempty"`
	Resume *Message `json:"resume,omitempty"`
	// Command is about [RunCommand].
	Command *Message `json:"command,omitempty"`
	// Worktree says that it has one which is still there.
	Worktree bool `json:"worktree,omitempty"`
	// Halts says that a stop takes effect only at its next tool.
	Halts bool `json:"halts,omitempty"`
}

// SendMessage queues a message for the end of a session's turn, or wakes it with one.
type SendMessage struct {
	forDevices
	Session string `json:"session"`
	ID      string `json:"id,omitempty"` // for the parcel, if the sender wants to follow it
	Text    string `json:"text"`
	// Steer sends it into the turn that is under way, where Skerry drives the session.
	Steer bool `json:"steer,omitempty"`
}

// ActionName implements [Action].
func (SendMessage) ActionName() string { return "tell" }

// TargetID implements [Targeted].
func (a SendMessage) TargetID() string { return a.Session }

// RunCommand runs one of an agent's own commands, such as /compact, in a session at rest. A message never does.
type RunCommand struct {
	forDevices
	Session string `json:"session"`
	Command string `json:"command"`
}

// ActionName implements [Action].
func (RunCommand) ActionName() string { return "run-command" }

// TargetID implements [Targeted].
func (a RunCommand) TargetID() string { return a.Session }

// SendFiles hands files and folders, on the hub's machine, to a session's next turn.
type SendFiles struct {
	forDevices
	Session string   `json:"session"`
	Paths   []string `json:"paths"`
	Window  string   `json:"window,omitempty"`
}

// ActionName implements [Action].
func (SendFiles) ActionName() string { return "give" }

// TargetID implements [Targeted].
func (a SendFiles) TargetID() string { return a.Session }

// EditMessage changes a message that is still queued. One that was held back after a stop is released.
type EditMessage struct {
	forDevices
	Item string `json:"parcel"`
	Text string `json:"text"`
}

// ActionName implements [Action].
func (EditMessage) ActionName() string { return "reword" }

// TargetID implements [Targeted].
func (a EditMessage) TargetID() string { return a.Item }

// Withdraw takes back a parcel that is still queued.
type Withdraw struct {
	forDevices
	Item string `json:"parcel"`
	// Sent says that the user knows it to have left, and only wants it off the list.
	Sent bool `json:"sent,omitempty"`
}

// ActionName implements [Action].
func (Withdraw) ActionName() string { return "withdraw" }

// TargetID implements [Targeted].
func (a Withdraw) TargetID() string { return a.Item }

// Stop ends a session's turn, and fails if the agent works on.
type Stop struct {
	forDevices
	Session string `json:"session"`
}

// ActionName implements [Action].
func (Stop) ActionName() string { return "stop" }

// TargetID implements [Targeted].
func (a Stop) TargetID() string { return a.Session }

// Rename gives a session a title that its agent will not replace.
type Rename struct {
	forDevices
	Session string `json:"session"`
	Title   string `json:"title"`
}

// ActionName implements [Action].
func (Rename) ActionName() string { return "rename" }

// TargetID implements [Targeted].
func (a Rename) TargetID() string { return a.Session }

// Mute silences a session's results and notes. Its requests still appear.
type Mute struct {
	forDevices
	Session string `json:"session"`
	Muted   bool   `json:"muted"`
}

// ActionName implements [Action].
func (Mute) ActionName() string { return "mute" }

// TargetID implements [Targeted].
func (a Mute) TargetID() string { return a.Session }
