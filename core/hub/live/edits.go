package live

import (
	"time"

	"skerry/core"
)

// The methods in this file change sessions as the user says, rather than as an agent's event does.

// Rename gives a session the user's own title, and reports whether there is such a session.
func (s *State) Rename(id, title string, now time.Time) bool {
	return s.amend(id, now, func(sess *session) {
		sess.Title = title
		sess.Renamed = true
	})
}

// Mute mutes or unmutes a session, and reports whether there is such a session.
func (s *State) Mute(id string, muted bool, now time.Time) bool {
	return s.amend(id, now, func(sess *session) { sess.Muted = muted })
}

// Triage carries out an action, and reports whether there is such a session.
func (s *State) Triage(action core.Triage, now time.Time) (found bool, err error) {
	found = s.amend(action.Session, now, func(sess *session) { err = action.Apply(&sess.Session, now) })
	return found, err
}

// endSnooze brings a session back once its snooze is over. Its result is unread again, as a reminder.
func (s *State) endSnooze(sess *session, now time.Time) {
	if hasCome(sess.SnoozedUntil, now) {
		sess.Surface()
		sess.Dismissed = false
		s.touch(sess, now)
	}
}

// Stopping marks that the user has asked a session to end its turn. The mark lasts until the turn ends.
func (s *State) Stopping(id string, now time.Time) {
	s.amend(id, now, func(sess *session) { sess.Stopping = sess.Busy() })
}

// StopFailed takes back [State.Stopping].
func (s *State) StopFailed(id string, now time.Time) {
	s.amend(id, now, func(sess *session) { sess.Stopping = false })
}

// amend changes a session, and reports whether there is such a session.
func (s *State) amend(id string, now time.Time, change func(*session)) bool {
	sess := s.session(id)
	if sess == nil {
		return false
	}
	change(sess)
	s.touch(sess, now)
	return true
}

// Forget removes a session that has ended.
func (s *State) Forget(id string) {
	s.remove(func(sess *session) bool { return sess.ID == id && !sess.Live() })
}

// ForgetMessages takes the first lines of erased messages out of the sessions' rows.
func (s *State) ForgetMessages(erased core.Headlines, now time.Time) {
	for _, sess := range s.sessions {
		if erased.Blank(&sess.Session) {
			s.touch(sess, now)
		}
	}
}
