package live

import (
	"time"

	"skerry/core"
)

// clockSlack is how far an event's time may be from the hub's.
const clockSlack = 5 * time.Second

// followClock notices that the machine's clock was set back. What the session did would
// else lie in the future: after all that it does next, and outdating its agent's records.
func (s *State) followClock(sess *session, now time.Time) {
	now = now.Round(0) // by the wall, as it is stored
	if sess.HeardAt.Sub(now) < clockSlack {
		return
	}
	now = now.Add(-clockSlack) // before the events that are on their way
	for _, at := range []*time.Time{
		&sess.StartedAt, &sess.HeardAt, &sess.TurnAt, &sess.ChangedAt, &sess.Evidence.TestedAt, &sess.Evidence.EditedAt,
		&sess.promptedAt, &sess.repliedAt, &sess.progressAt, &sess.EndingAt, &sess.leavesAt,
	} {
		if at.After(now) {
			*at = now
		}
	}
	s.effects.Rewinds = append(s.effects.Rewinds, core.Rewind{Session: sess.ID, To: now})
	s.touch(sess, now)
}
