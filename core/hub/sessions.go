package hub

import (
	"time"

	"skerry/core"
)

// The methods in this file change sessions and requests in ways that no agent's event does.
// A method drops the error [core.ErrNotRunning] where its caller could do nothing about it.

// RenameSession gives a session the user's own title, and reports whether the hub has that session.
func (h *Hub) RenameSession(id, title string) (found bool, err error) {
	err = h.do(func(now time.Time) { found = h.state.Rename(id, title, now) })
	return found, err
}

// MuteSession mutes or unmutes a session, and reports whether the hub has that session.
func (h *Hub) MuteSession(id string, muted bool) (found bool, err error) {
	err = h.do(func(now time.Time) { found = h.state.Mute(id, muted, now) })
	return found, err
}

// TriageSession carries out an action that names a session by its whole id, and reports whether the hub has that
// session. It also fails if the change cannot be made.
func (h *Hub) TriageSession(action core.Triage) (found bool, err error) {
	err = h.try(func(now time.Time) (err error) {
		found, err = h.state.Triage(action, now)
		return err
	})
	return found, err
}

// MarkStopping shows that the user has asked a session to end its turn.
func (h *Hub) MarkStopping(session string) error {
	return h.do(func(now time.Time) { h.state.Stopping(session, now) })
}

// MarkStopFailed takes back [Hub.MarkStopping].
func (h *Hub) MarkStopFailed(session string) {
	_ = h.do(func(now time.Time) { h.state.StopFailed(session, now) })
}

// MarkUndelivered shows that a request's verdict did not reach its agent, which is still asking.
func (h *Hub) MarkUndelivered(request string) {
	_ = h.do(func(now time.Time) { h.state.Undelivered(request, now) })
}

// ForgetSession removes the row of a session that has ended.
func (h *Hub) ForgetSession(id string) {
	_ = h.do(func(time.Time) { h.state.Forget(id) })
}

// ForgetMessages removes the first lines of erased messages from the sessions' rows.
func (h *Hub) ForgetMessages(erased core.Headlines) error {
	return h.do(func(now time.Time) { h.state.ForgetMessages(erased, now) })
}

// SetReach says how a user who is not watching can be asked about later requests.
func (h *Hub) SetReach(reach core.Reach) {
	_ = h.do(func(now time.Time) { h.state.SetReach(reach, now) })
}
