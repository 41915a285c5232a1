package adapter

import (
	"time"

	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

// A ProcessLocator is an [Agent] that can tell which process runs a session.
type ProcessLocator interface {
	// Locate picks it from the hook's ancestors, nearest first, less the shell
	// that ran the hook's command. The zero Runner means none of them.
	Locate(call hookwire.Call, ancestors []process.Info) core.Runner
}

// A RecordFollower is an [Agent] whose own records tell what its hooks leave out.
type RecordFollower interface {
	// Follow starts reading the records of a session.
	Follow(session core.Session) Poll
}

// A Poll gives what an agent's records have to say. It is called a few times a second during a turn.
type Poll func(now time.Time) []core.Event

// An EndReporter is an [Agent] that can say when a tentative end of a turn stands.
// For any other, it stands once the processes of its hooks have ended.
type EndReporter interface {
	// TellsEnd reports whether it will say so for this session.
	TellsEnd(session core.Session) bool
}

// An ApprovalSpawner is an [Agent] that does not tell of a Yes in its terminal, and starts no process while it waits for one.
type ApprovalSpawner interface {
	// SpawnsOnYes marks it as one.
	SpawnsOnYes()
}

// An EndDetector is an [Agent] whose sessions can end while their process lives on.
type EndDetector interface {
	// HasEnded reports whether the session is known to be over.
	HasEnded(session core.Session) bool
}

// A SingleConversation is an [Agent] whose terminal shows one conversation, and that does not say when it leaves one for the next.
type SingleConversation interface {
	// OneAtATime marks it as one.
	OneAtATime()
}

// A LimitReporter is an [Agent] that reports its plan's limits.
type LimitReporter interface {
	// ReportsLimits marks it as one.
	ReportsLimits()
}
