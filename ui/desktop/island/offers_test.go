package island_test

import (
	"slices"
	"strings"
	"testing"

	"skerry/ui/desktop/island"
)

func TestOnlyASessionThatHasHitItsLimitIsOfferedForHandOff(t *testing.T) {
	s := start(t)
	s.prompt("web", "Style it")
	s.Tell(claude, "web", "StopFailure", fields{"error": "server_error"})
	s.prompt("api", "Fix it")
	s.Tell(claude, "api", "StopFailure", fields{"error": "rate_limit"})
	s.Until("the offer is up", func() bool {
		s.Pass(island.OfferTime / 4)
		return strings.Contains(s.Text(), "Claude Code has hit a limit")
	})
	s.Tap("Hand off…")
	s.Lacks("has hit a limit")
	if !slices.Equal(s.opened, []string{"hand off " + s.Session("api").ID}) {
		t.Errorf("it opened %q", s.opened)
	}
}
