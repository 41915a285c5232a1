package live

import "skerry/core"

// maxSnapshotCall is the most text that a request may have in a snapshot. A larger request is only outlined there.
const maxSnapshotCall = 16 << 10

// View returns copies of the sessions and the open requests.
func (s *State) View() ([]core.Session, []core.Request) {
	return Copies(rowsOf(s.sessions)), s.Requests()
}

// Copies returns copies of the sessions that rows point to.
func Copies(rows []*core.Session) []core.Session {
	sessions := make([]core.Session, len(rows))
	for i, row := range rows {
		sessions[i] = *row
	}
	return sessions
}

// Count returns the number of sessions.
func (s *State) Count() int { return len(s.sessions) }

// Rows are copies of sessions, which snapshots share. Nobody may change them.
type Rows struct {
	// Sessions are the sessions that have changed. New ones are in order, oldest first.
	Sessions []*core.Session
	// All says that Sessions has every session, because some have been removed.
	All bool
}

// TakeRows returns the sessions that have changed since it was last called.
func (s *State) TakeRows() Rows {
	rows := Rows{All: s.removed}
	if rows.All {
		rows.Sessions = rowsOf(s.sessions)
	} else {
		rows.Sessions = rowsOf(s.stale)
	}
	for _, sess := range s.stale {
		sess.stale = false
	}
	clear(s.stale)
	s.stale = s.stale[:0]
	s.removed = false
	return rows
}

// markStale drops a session's published copy, and queues the session for [State.TakeRows].
func (s *State) markStale(sess *session) {
	sess.shown = nil
	if !sess.stale && s.byID[sess.ID] == sess {
		sess.stale = true
		s.stale = append(s.stale, sess)
	}
}

func rowsOf(sessions []*session) []*core.Session {
	rows := make([]*core.Session, len(sessions))
	for i, sess := range sessions {
		if sess.shown == nil {
			sess.shown = new(sess.Session)
		}
		rows[i] = sess.shown
	}
	return rows
}

// Requests returns the open requests, oldest first. Later changes do not touch what it returns.
func (s *State) Requests() []core.Request {
	requests := make([]core.Request, len(s.requests))
	for i, r := range s.requests {
		requests[i] = r.Request
		if r.Call.Size()+len(r.Plan) > maxSnapshotCall {
			requests[i] = outlined(r.Request)
		}
	}
	return requests
}

// outlined returns a request without its bulky text.
func outlined(r core.Request) core.Request {
	r.Call = r.Call.Outline()
	r.Plan = ""
	r.Outlined = true
	return r
}
