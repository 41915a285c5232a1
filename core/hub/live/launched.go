package live

import (
	"slices"

	"skerry/core"
)

// sensed takes in what a terminal shows of an agent that sends no events.
func (sess *session) sensed(e core.Event) {
	if sess.Reports {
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

// firstReport drops what was only sensed.
func (sess *session) firstReport() {
	if !sess.Reports && sess.Hosting.Terminal != "" {
		sess.stopAsking()
		sess.Phase = core.Idle
	}
	sess.Reports = true
}

// Forget takes out a session that has ended.
func (s *State) Forget(id string) {
	s.remove(func(sess *session) bool { return sess.ID == id && !sess.Live() })
}

// dropWarnings is for when the run that they were about is over.
func (sess *session) dropWarnings() {
	sess.Notes = slices.DeleteFunc(slices.Clone(sess.Notes), func(note core.Note) bool { return note.Warning != nil })
}
