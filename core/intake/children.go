package intake

import (
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/process"
)

// This file infers what an agent is doing from its child processes.

const (
	// hookLead is how long before Skerry heard of an event the agent may have started another hook for it.
	hookLead = time.Second
	// longestHook is the longest that any agent waits for a hook, unless it is told otherwise.
	longestHook = 10 * time.Minute
	// goesOnWithin is how soon after its hooks have ended an agent shows that they sent it back to work.
	goesOnWithin = 600 * time.Millisecond
	// recordsWithin is how long to wait for word from an [adapter.EndReporter]. A hook can also be a call
	// to a model, which has no process to watch.
	recordsWithin = time.Minute

	// A process that starts within dialogLag of a dialog's opening belongs to the dialog.
	dialogLag = 300 * time.Millisecond
	// A process younger than minCommandAge may be a short-lived helper rather than a command.
	minCommandAge = 400 * time.Millisecond
)

// A tentativeEnd is what the monitor knows of a turn that one of the user's hooks may still continue.
type tentativeEnd struct {
	at     time.Time // the session's EndingAt
	hookAt time.Time // when one of the agent's hooks was last seen running
}

// hooksOver reports whether the agent's hooks for the end of its turn have ended, and it has not gone on since.
func (e *tentativeEnd) hooksOver(agent adapter.Agent, session core.Session, now time.Time) bool {
	if !e.at.Equal(session.EndingAt) {
		*e = tentativeEnd{at: session.EndingAt, hookAt: now}
	}
	waited := now.Sub(session.EndingAt)
	if reporter, ok := agent.(adapter.EndReporter); ok && waited < recordsWithin && reporter.TellsEnd(session) {
		return false
	}
	if waited < longestHook && hasChild(session.Runner, 0, waited+hookLead) {
		e.hookAt = now
	}
	return now.Sub(e.hookAt) >= goesOnWithin
}

// answeredInTerminal reports whether an agent that was asking in its terminal has since started a command.
func answeredInTerminal(agent adapter.Agent, session core.Session, now time.Time) bool {
	if !is[adapter.ApprovalSpawner](agent) || !session.Runner.Recognised || session.Runner.Shared {
		return false
	}
	dialogAge := now.Sub(session.ChangedAt)
	return hasChild(session.Runner, minCommandAge, dialogAge-dialogLag)
}

// hasChild reports whether the runner has a child process whose age is within these bounds.
func hasChild(runner core.Runner, minAge, maxAge time.Duration) bool {
	for _, child := range process.Children(runner.PID) {
		if age := child.Age(); age >= minAge && age <= maxAge {
			return true
		}
	}
	return false
}
