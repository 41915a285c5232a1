package live

import (
	"time"

	"skerry/core"
)

// clockSlack is how far an event's time may be from the hub's.
const clockSlack = 5 * time.Second

// followClock notices that the machine's clock was set back, and moves the session's times back too. Otherwise they
// would lie in the future: after everything that the session does next, and newer than its agent's records.
func (s *State) followClock(sess *session, now time.Time) {
	now = now.Round(0) // compares by the wall clock, as stored times do
	if sess.HeardAt.Sub(now) < clockSlack {
		return
	}
	now = now.Add(-clockSlack) // earlier than the events that are on their way
	times := []*time.Time{
		&sess.StartedAt, &sess.HeardAt, &sess.TurnAt, &sess.ChangedAt, &sess.Evidence.TestedAt, &sess.Evidence.EditedAt,
		&sess.promptedAt, &sess.repliedAt, &sess.progressAt, &sess.EndingAt, &sess.leavesAt,
	}
	for _, at := range times {
		if at.After(now) {
			*at = now
		}
	}
	s.effects.Rewinds = append(s.effects.Rewinds, core.Rewind{Session: sess.ID, To: now})
	s.touch(sess, now)
}
