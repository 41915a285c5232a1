package core

import (
	"time"

	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

// An Agent translates one coding agent's hook calls into events.
type Agent interface {
	// Identity says what the agent is called.
	Identity() Identity
	// Decode reports what a hook call means, with Facts.Native set on every
	// event. It passes over fields and events that it does not know, because
	// agents update on their own schedule.
	Decode(call hookwire.Call) ([]Event, error)
}

// Identity is an agent's name for programs, for people, and in two letters.
type Identity struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Chip  string `json:"chip"`
}

// An Approver is an [Agent] that lets a hook settle its permission prompts.
type Approver interface {
	// Encode gives the output and exit status that carry a verdict on a call to the agent.
	Encode(call hookwire.Call, decision Decision) hookwire.Reply
	// Refuse gives those that stop a tool which is about to start.
	Refuse(reason string) hookwire.Reply
}

// A ProcessLocator is an [Agent] that can tell which process runs a session.
type ProcessLocator interface {
	// Locate picks it from the hook's ancestors, nearest first, less the shell
	// that ran the hook's command. The zero Runner means none of them.
	Locate(call hookwire.Call, ancestors []process.Info) Runner
}

// A RecordFollower is an [Agent] whose own records tell what its hooks leave out.
type RecordFollower interface {
	// Follow starts reading the records of a session.
	Follow(session Session) Poll
}

// An EndReporter is an [Agent] that can say when a tentative end of a turn stands.
// For any other, it stands once the processes of its hooks have ended.
type EndReporter interface {
	// TellsEnd reports whether it will say so for this session.
	TellsEnd(session Session) bool
}

// An ApprovalSpawner is an [Agent] that does not tell of a Yes in its terminal, and starts no process while it waits for one.
type ApprovalSpawner interface {
	// SpawnsOnYes marks it as one.
	SpawnsOnYes()
}

// An EndDetector is an [Agent] whose sessions can end while their process lives on.
type EndDetector interface {
	// HasEnded reports whether the session is known to be over.
	HasEnded(session Session) bool
}

// A Poll gives what an agent's records have to say. It is called a few times a second during a turn.
type Poll func(now time.Time) []Event

// Agents finds the adapter for the name that a hook was called with.
type Agents interface {
	// Named gives an adapter for any name.
	Named(name string) Agent
	// Connectors lists the agents whose settings Skerry can edit.
	Connectors() []Connector
}
