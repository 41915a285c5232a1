package phone_test

import "testing"

func TestHistoryGoesOnPastFiveHundredSessions(t *testing.T) {
	h := start(t)
	h.StorePast(520)
	h.view.Pair(h.invite().Link)
	h.Tap("Pair")
	h.Shows("desk · Connected")
	h.Tap("Sessions")
	h.ShowAllHistory("Past session 520")
}
