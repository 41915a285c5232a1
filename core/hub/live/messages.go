package live

import (
	"time"

	"skerry/core"
)

// StopFailed takes back [State.Stopping].
func (s *State) StopFailed(id string, now time.Time) {
	s.amend(id, now, func(sess *session) { sess.Stopping = false })
}

// ForgetMessages takes the first lines of erased messages out of the sessions' rows.
func (s *State) ForgetMessages(erased core.Headlines, now time.Time) {
	for _, sess := range s.sessions {
		if erased.Blank(&sess.Session) {
			s.touch(sess, now)
		}
	}
}
