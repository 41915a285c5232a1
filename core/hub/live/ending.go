package live

import (
	"cmp"
	"strings"
	"time"

	"skerry/core"
)

// A session that exits as its turn ends shows as done for this long first, so that the user is told.
const partingTime = time.Second

// endTurn takes in an agent's word that its turn is over.
func (s *State) endTurn(sess *session, e core.Event) {
	if strings.TrimSpace(e.Text) != "" && e.Text != sess.replied {
		s.log(core.Event{Kind: core.Replied, Session: e.Session, At: e.At, Text: e.Text})
	}
	e.Text = cmp.Or(e.Text, sess.replied)
	if sess.State == core.Done { // an agent that tells only of ends
		sess.ChangedAt = e.At
		sess.Dismissed = false
	}
	if e.Background != nil {
		sess.Subagents = keepLast(e.Background, maxSubagents)
	}
	parked := len(sess.Subagents) > 0
	// Only an agent's own program can be watched to see what its other hooks make of this.
	tentative := e.Tentative && sess.Runner.Recognised
	if !parked && !tentative {
		s.rest(sess, core.Done, e)
		return
	}
	s.closeCalls(sess, e, func(c *openCall) bool { return c.subagent == "" })
	sess.work(e.At)
	sess.Result = core.ReplySummary(e.Text)
	sess.Parked = parked
	if parked {
		e.Kind = core.TurnParked
		s.log(e)
		return
	}
	sess.stopAsking()
	sess.replied = e.Text
	sess.EndingAt = e.At
}

// ending reports whether the session's turn has ended tentatively, at or before a time.
func (sess *session) ending(by time.Time) bool {
	// Agents' records are stamped to the millisecond.
	return !sess.EndingAt.IsZero() && !by.Before(sess.EndingAt.Truncate(time.Millisecond))
}

// confirmEnd makes the session done, if it was ending at that time.
func (s *State) confirmEnd(sess *session, at time.Time) {
	if sess.ending(at) {
		text := cmp.Or(sess.replied, sess.Result) // only the latter outlasts a restart
		s.rest(sess, core.Done, core.Event{Kind: core.TurnDone, Session: sess.ID, At: sess.EndingAt, Text: text})
	}
}

// goOn calls off a tentative end.
func (sess *session) goOn(at time.Time) {
	if sess.ending(at) {
		sess.EndingAt = time.Time{}
		sess.Result = ""
		sess.replied = ""
	}
}

// atPrompt takes in that the agent waits for its next prompt. With no word of an end, it was interrupted.
func (s *State) atPrompt(sess *session, e core.Event) {
	if !sess.EndingAt.IsZero() {
		s.confirmEnd(sess, e.At)
		return
	}
	e.Kind = core.Interrupted
	s.rest(sess, core.Idle, e)
}

func (s *State) sessionEnded(sess *session, e core.Event) {
	if !sess.EndingAt.IsZero() {
		s.confirmEnd(sess, sess.EndingAt)
		sess.leavesAt = e.At.Add(partingTime)
		return
	}
	if e.At.Before(sess.leavesAt) {
		return
	}
	s.rest(sess, core.Ended, e)
	sess.Grants = nil
	sess.leavesAt = time.Time{}
	if sess.Hosting.Terminal != "" {
		sess.dropWarnings()
	}
}
