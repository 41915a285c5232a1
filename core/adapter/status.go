package adapter

import (
	"time"

	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

// A ProcessLocator is an [Agent] that can tell which process runs a session.
type ProcessLocator interface {
	// Locate picks the process from the hook's ancestors. They come nearest first, without the shell that ran the hook's
	// command. The zero Runner means that none of them is the agent.
	Locate(call hookwire.Call, ancestors []process.Info) core.Runner
}

// A RecordFollower is an [Agent] whose own records tell what its hooks leave out.
type RecordFollower interface {
	// Follow starts reading the records of a session.
	Follow(session core.Session) Poll
}

// A Poll returns the events that an agent's records show. It is called a few times a second during a turn.
type Poll func(now time.Time) []core.Event

// An EndReporter is an [Agent] that reports when a tentative end of a turn has become final. For any other agent, the
// end is final once the processes of its hooks have ended.
type EndReporter interface {
	// TellsEnd reports whether the agent will do so for this session.
	TellsEnd(session core.Session) bool
}

// An ApprovalSpawner is an [Agent] that does not report a Yes in its terminal, and starts no process while it waits
// for one. A new child process therefore shows that the user has said Yes.
type ApprovalSpawner interface {
	// SpawnsOnYes only marks the type.
	SpawnsOnYes()
}

// An EndDetector is an [Agent] whose sessions can end while their process lives on.
type EndDetector interface {
	// HasEnded reports whether the session is known to be over.
	HasEnded(session core.Session) bool
}

// A SingleConversation is an [Agent] whose terminal shows one conversation at a time, and that does not report leaving
// one for the next.
type SingleConversation interface {
	// OneAtATime only marks the type.
	OneAtATime()
}

// A LimitReporter is an [Agent] that reports the limits of the user's subscription plan.
type LimitReporter interface {
	// ReportsLimits only marks the type.
	ReportsLimits()
}
