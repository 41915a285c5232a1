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

// InPane reports whether keys sent to the runner's tmux pane reach this session's agent, and no other.
func (r Runner) InPane() bool {
	return r.Recognised && !r.Unattended && !r.Shared && r.TmuxPane != ""
}

// OutboxKind says what is on its way to a session.
type OutboxKind string

// The kinds of outbox item. They are stored, so their values never change.
const (
	OutboxMessage OutboxKind = "message"
	OutboxFile    OutboxKind = "file"
	OutboxFolder  OutboxKind = "folder"
	OutboxNote    OutboxKind = "note" // Skerry's own words for the next turn, which no screen lists
)

// OutboxState says how far an outbox item has come.
type OutboxState string

// The states of an outbox item. An item that has left Queued is never sent again.
const (
	Queued      OutboxState = "queued"      // waits to be sent
	Unconfirmed OutboxState = "unconfirmed" // sent, but not yet in the agent's own record
	Delivered   OutboxState = "delivered"   // the agent's own record has it
	Undelivered OutboxState = "undelivered" // it did not arrive, and Why gives the reason
)

// An OutboxItem is a message, a file or a folder for a session.
type OutboxItem struct {
	ID      string      `json:"id"`
	Session string      `json:"session"`
	Kind    OutboxKind  `json:"kind"`
	State   OutboxState `json:"state"`
	Text    string      `json:"text"`           // the message, or the file's name
	Path    string      `json:"path,omitempty"` // of the file's copy, the folder, or the file that holds a long message
	Size    int64       `json:"size,omitempty"`
	Window  string      `json:"window,omitempty"` // the title of the window that the user came from
	Why     *Message    `json:"why,omitempty"`    // why the item is held up, or was not delivered
	At      time.Time   `json:"at"`
	SentAt  time.Time   `json:"sent_at,omitzero"`
	// FailedAt is when the sender was told that the item has not arrived, or may not have.
	FailedAt time.Time `json:"failed_at,omitzero"`
}

// InFile reports whether the item is a message that was sent as a file.
func (i OutboxItem) InFile() bool { return i.Kind == OutboxMessage && i.Path != "" }

// Held reports whether the item waits because its session's turn was stopped or failed.
func (i OutboxItem) Held() bool { return i.Why != nil && i.Why.Is(ErrHeld) }

// OutboxItems asks for the outbox items of the last day, oldest first.
type OutboxItems struct {
	forDevices
	answer[[]OutboxItem]
}

// QueryName implements [Query].
func (OutboxItems) QueryName() string { return "parcels" }

// Abilities asks what the user can do with a session now.
type Abilities struct {
	forDevices
	answer[DisabledReasons]
	Session string `json:"session"`
}

// QueryName implements [Query].
func (Abilities) QueryName() string { return "abilities" }

// TargetID implements [Targeted].
func (q Abilities) TargetID() string { return q.Session }

// DisabledReasons say why each action on a session is unavailable. A nil reason means that the action is available.
type DisabledReasons struct {
	Send   *Message `json:"send,omitempty"`   // sending a message or a file
	Wake   *Message `json:"wake,omitempty"`   // starting a turn in an idle session
	Stop   *Message `json:"stop,omitempty"`   // see [Stop]
	Resume *Message `json:"resume,omitempty"` // see [Resume]
	// Command is the reason for [RunCommand].
	Command *Message `json:"command,omitempty"`
	// Switch is set only if the session can never take a [Switch]. [SwitchOptions] says why it cannot just now.
	Switch *Message `json:"switch,omitempty"`
	Fork   *Message `json:"fork,omitempty"`  // see [Fork]
	Shell  *Message `json:"shell,omitempty"` // see [ShellOf]
	// Worktree says that the session has a worktree which still exists.
	Worktree bool `json:"worktree,omitempty"`
	// StopsAtNextTool says that a stop takes effect only when the agent next starts a tool.
	StopsAtNextTool bool `json:"halts,omitempty"`
}

// SendMessage queues a message for the end of a session's turn. If the session is idle, the message wakes it.
type SendMessage struct {
	forDevices
	Session string `json:"session"`
	ID      string `json:"id,omitempty"` // the id for the outbox item, if the sender wants to follow it
	Text    string `json:"text"`
	// Steer sends the message into the turn that is under way, if Skerry drives the session.
	Steer bool `json:"steer,omitempty"`
	// Resume first resumes the session, if it has ended.
	Resume bool `json:"resume,omitempty"`
}

// ActionName implements [Action].
func (SendMessage) ActionName() string { return "tell" }

// TargetID implements [Targeted].
func (a SendMessage) TargetID() string { return a.Session }

// RunCommand runs one of an agent's own commands, such as /compact, in an idle session. [SendMessage] never runs one.
type RunCommand struct {
	forDevices
	Session string `json:"session"`
	Command string `json:"command"`
}

// ActionName implements [Action].
func (RunCommand) ActionName() string { return "run-command" }

// TargetID implements [Targeted].
func (a RunCommand) TargetID() string { return a.Session }

// SendFiles queues files and folders for a session's next turn. The paths are on the hub's machine.
type SendFiles struct {
	forDevices
	Session string   `json:"session"`
	Paths   []string `json:"paths"`
	Window  string   `json:"window,omitempty"` // the title of the window that the user came from
}

// ActionName implements [Action].
func (SendFiles) ActionName() string { return "give" }

// TargetID implements [Targeted].
func (a SendFiles) TargetID() string { return a.Session }

// EditMessage changes a message that is still queued. It also releases a message that was held back after a stop.
type EditMessage struct {
	forDevices
	Item string `json:"parcel"`
	Text string `json:"text"`
}

// ActionName implements [Action].
func (EditMessage) ActionName() string { return "reword" }

// TargetID implements [Targeted].
func (a EditMessage) TargetID() string { return a.Item }

// Withdraw takes back an outbox item that is still queued.
type Withdraw struct {
	forDevices
	Item string `json:"parcel"`
	// Sent says that the user knows that the item has been sent, and only wants it off the list.
	Sent bool `json:"sent,omitempty"`
}

// ActionName implements [Action].
func (Withdraw) ActionName() string { return "withdraw" }

// TargetID implements [Targeted].
func (a Withdraw) TargetID() string { return a.Item }

// Stop ends a session's turn. It fails if the agent keeps working.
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
