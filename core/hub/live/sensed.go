package live

import "skerry/core"

// sensed applies what a terminal shows of an agent that has sent no events.
func (sess *session) sensed(e core.Event) {
	if sess.HasReported {
		return
	}
	sess.stopAsking()
	sess.HeardAt = e.At
	sess.Phase = core.Idle
	switch e.State {
	case core.Waiting:
		sess.askInTerminal(nil, e.Text)
	case core.Working:
		sess.Phase = core.Working
	default:
	}
}

// markReporting notes that the agent sends events. At the first event, it drops what was only sensed.
func (sess *session) markReporting() {
	if !sess.HasReported && sess.Hosting.Terminal != "" {
		sess.stopAsking()
		sess.Phase = core.Idle
	}
	sess.HasReported = true
}

// setupChanged shows how far the set-up of a session's worktree has come.
func (sess *session) setupChanged(e core.Event) {
	sess.Setup = e.Setup
	if e.Setup == "" || !sess.Live() {
		return
	}
	sess.HeardAt = e.At
	sess.Phase = core.Working
	sess.Result = ""
	if e.Warning != nil {
		sess.Phase = core.Failed
		sess.Result = core.FirstLine(e.Warning.Error())
	}
}
