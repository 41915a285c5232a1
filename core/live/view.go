package live

import "skerry/core"

// A request with more text than this is outlined in snapshots.
const maxSnapshotCall = 16 << 10

// View gives copies of the sessions and the open requests.
func (s *State) View() ([]core.Session, []core.Request) {
	return Copies(s.Rows()), s.Requests()
}

// Copies gives what rows point to.
func Copies(rows []*core.Session) []core.Session {
	sessions := make([]core.Session, len(rows))
	for i, row := range rows {
		sessions[i] = *row
	}
	return sessions
}

// Rows gives the sessions, oldest first. Nobody may write into them: a session
// that has not changed since the last call is the same copy again.
func (s *State) Rows() []*core.Session {
	rows := make([]*core.Session, len(s.sessions))
	for i, sess := range s.sessions {
		if sess.shown == nil {
			row := sess.Session
			sess.shown = &row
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
