package live

import "skerry/core"

// A request with more text than this is outlined in snapshots.
const maxSnapshotCall = 16 << 10

// View gives copies of the sessions and the open requests.
func (s *State) View() ([]core.Session, []core.Request) {
	return Copies(rowsOf(s.sessions)), s.Requests()
}

// Copies gives what rows point to.
func Copies(rows []*core.Session) []core.Session {
	sessions := make([]core.Session, len(rows))
	for i, row := range rows {
		sessions[i] = *row
	}
	return sessions
}

// Count gives the number of sessions.
func (s *State) Count() int { return len(s.sessions) }

// Rows are copies of sessions. Nobody may write into them.
type Rows struct {
	// Sessions are those that have changed. Those that are new are in order, oldest first.
	Sessions []*core.Session
	// All says that Sessions has every one, because some have gone.
	All bool
}

// TakeRows gives what has changed since it was last called.
func (s *State) TakeRows() Rows {
	rows := Rows{All: s.thinned}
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
	s.thinned = false
	return rows
}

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

// Requests gives the open requests, oldest first. Later changes do not touch what it returns.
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

func outlined(r core.Request) core.Request {
	r.Call = r.Call.Outline()
	r.Plan = ""
	r.Outlined = true
	return r
}
