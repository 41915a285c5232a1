package live

import (
	"cmp"
	"time"

	"skerry/core"
)

// aside takes in news that is about a session but is no sign of its life, and reports whether e was such.
func (s *State) aside(e core.Event) bool {
	sess := s.session(e.Session)
	switch e.Kind {
	case core.Measured:
		s.measured(sess, e)
	case core.CommandEnded:
		if sess != nil && !e.At.Before(sess.promptedAt) {
			s.commandEnded(sess, e, e.Failed)
		}
	case core.FilesTouched:
		if sess != nil {
			s.filesTouched(sess, e)
		}
	case core.FilesChanged, core.Given:
		s.log(e)
	case core.HandedOff, core.TookOver, core.ReviewAsked, core.Reviewing, core.FindingsSent, core.Briefed:
		s.log(e)
		if sess != nil {
			sess.AddRelation(e.Relation)
			sess.Dismissed = sess.Dismissed || !sess.Busy() && (e.Kind == core.HandedOff || e.Kind == core.FindingsSent)
		}
	case core.Counted:
		if sess != nil {
			sess.Added = e.Added
			sess.Removed = e.Removed
		}
	case core.Restored:
		s.log(e)
		if sess != nil {
			sess.Evidence.EditedAt = e.At
		}
	case core.Warned:
		if sess != nil {
			s.warn(sess, e.Warning.Key, e.Warning, e.At)
		}
	case core.Revised:
	default:
		return false
	}
	if sess != nil {
		if e.Kind != core.Measured {
			sess.Revision++
		}
		s.touch(sess, e.At)
	}
	return true
}

func (s *State) measured(sess *session, e core.Event) {
	for _, limit := range e.Limits {
		if limit.At.IsZero() {
			if sess == nil {
				continue
			}
			limit.At = sess.HeardAt // a resting session repeats what it last heard
		}
		limit.From = e.Session
		s.limitSeen(sess, limit, e.At)
	}
	if sess == nil {
		return
	}
	sess.Usage = sess.Usage.With(e.Usage)
	sess.Model = cmp.Or(core.Headline(e.Facts.Model), sess.Model)
	sess.entitle(e.Facts.Title)
}

// Rename gives a session the user's own title, and reports whether there is such a session.
func (s *State) Rename(id, title string, now time.Time) bool {
	return s.amend(id, now, func(sess *session) {
		sess.Title = title
		sess.Renamed = true
	})
}

// Mute silences a session or lets it be heard again, and reports whether there is such a session.
func (s *State) Mute(id string, muted bool, now time.Time) bool {
	return s.amend(id, now, func(sess *session) { sess.Muted = muted })
}

// Stopping marks a session whose turn is to end, until it does.
func (s *State) Stopping(id string, now time.Time) {
	s.amend(id, now, func(sess *session) { sess.Stopping = sess.Busy() })
}

func (s *State) amend(id string, now time.Time, change func(*session)) bool {
	sess := s.session(id)
	if sess != nil {
		change(sess)
		s.touch(sess, now)
	}
	return sess != nil
}
