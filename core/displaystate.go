package core

// DoneFailing is how screens show a session that is [Done] while its latest test run has failed. It is never stored in
// [Session.State].
const DoneFailing State = "tests-failed"

// DisplayState returns the state whose colour, shape and words a screen shows for the session.
func (s *Session) DisplayState() State {
	if s.State == Done && s.Evidence.Result == TestsFailed {
		return DoneFailing
	}
	return s.State
}
