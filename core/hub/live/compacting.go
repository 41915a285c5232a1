package live

import (
	"time"

	"skerry/core"
)

// compacting shows a compaction. A compaction that the user asks for between turns shows as work, but is not a turn.
func (s *State) compacting(sess *session, e core.Event) {
	if e.Manual {
		s.confirmEnd(sess, e.At)
	}
	if sess.Phase != core.Working {
		if !e.Manual {
			return // the session stays done, since the user may not have seen that yet
		}
		sess.StateBeforeCompaction = sess.Phase
		sess.Phase = core.Working
		sess.TurnAt = e.At
	}
	sess.Step = core.Step{Kind: core.CallCompact}
}

// endsCompaction reports whether an event means that a compaction between turns is over, finished or not.
func endsCompaction(sess *session, e core.Event) bool {
	if sess.StateBeforeCompaction == "" || e.Subagent != "" {
		return false
	}
	switch e.Kind {
	case core.Compacted, core.NotCompacted, core.AtPrompt, core.Interrupted, core.TurnDone:
		return true
	default:
		return false
	}
}

// endCompaction puts the session back as it was before a compaction between turns.
// The user has already seen that state, so it does not return to the inbox.
func (s *State) endCompaction(sess *session, at time.Time) {
	sess.Phase = core.Idle
	if sess.StateBeforeCompaction == core.Done {
		sess.Phase = core.Done
	}
	sess.StateBeforeCompaction = ""
	sess.Stopping = false
	sess.showStep()
	s.touch(sess, at)
	sess.Dismissed = sess.State == core.Done
}
