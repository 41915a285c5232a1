package intake

import (
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/process"
)

const (
	// A hook that ran beside Skerry's can have started this much before Skerry heard of the event.
	hookLead = time.Second
	// No agent waits longer for a hook unless it is told to.
	longestHook = 10 * time.Minute
	// An agent that its hooks send back to work says so within this time of their end.
	goesOnWithin = 600 * time.Millisecond
	// An agent whose records tell of the end is given this long, since a hook can also be a call to a model.
	recordsWithin = time.Minute

	// A process that starts this soon after a dialog opens belongs to the dialog, and a younger one may be a helper.
	dialogLag     = 300 * time.Millisecond
	commandsSince = 400 * time.Millisecond
)

// An ending is what the monitor knows of a turn that has ended tentatively.
type ending struct {
	at     time.Time
	hookAt time.Time // when one of its hooks was last seen running
}

// hooksOver reports whether the agent's hooks for the end of its turn have ended, and it has not gone on since.
func (e *ending) hooksOver(agent adapter.Agent, session core.Session, now time.Time) bool {
	if !e.at.Equal(session.EndingAt) {
		*e = ending{at: session.EndingAt, hookAt: now}
	}
	waited := now.Sub(session.EndingAt)
	if finisher, ok := agent.(adapter.EndReporter); ok && waited < recordsWithin && finisher.TellsEnd(session) {
		return false
	}
	if waited < longestHook && hasChild(session.Runner, 0, waited+hookLead) {
		e.hookAt = now
	}
	return now.Sub(e.hookAt) >= goesOnWithin
}

// answeredInTerminal reports whether an agent that was asking in its terminal has since started a command.
func answeredInTerminal(agent adapter.Agent, session core.Session, now time.Time) bool {
	_, spawns := agent.(adapter.ApprovalSpawner)
	if !spawns || !session.Runner.Recognised || session.Runner.Shared {
		return false
	}
	return hasChild(session.Runner, commandsSince, now.Sub(session.ChangedAt)-dialogLag)
}

// hasChild reports whether the runner has a child process whose age is within these bounds.
func hasChild(runner core.Runner, youngest, oldest time.Duration) bool {
	for _, child := range process.Children(runner.PID) {
		if age := child.Age(); age >= youngest && age <= oldest {
			return true
		}
	}
	return false
}
