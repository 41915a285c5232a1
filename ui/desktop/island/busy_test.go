package island_test

import (
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/ui/desktop/island"
)

func (s *screen) file(project string, change core.TriageChange) {
	agenttest.Must(s.T, s.Core.Do(core.Triage{Session: s.Session(project).ID, Change: change}))
}

// reads waits until the island's texts are exactly these.
func (s *screen) reads(texts ...string) {
	s.T.Helper()
	s.Until("the island reads "+strings.Join(texts, ", "), func() bool {
		s.Pass(time.Second)
		return strings.Join(strings.Fields(s.Text()), " ") == strings.Join(texts, " ")
	})
}

func TestAFailureAndUnreadResultsStayInSightUntilTheyAreRead(t *testing.T) {
	s := start(t)
	for _, project := range []string{"web", "docs", "shop"} {
		s.prompt(project, "Work")
	}
	s.Tell(claude, "one", "Stop")
	s.Tell(claude, "two", "Stop")
	s.reads("web", "Thinking", "3", "2")

	s.Tell(claude, "web", "StopFailure", fields{"error": "too_big"})
	s.CatchUp()
	s.Pass(island.ResultTime)
	s.reads("web", "Too big", "1", "2", "2")

	s.file("web", core.MarkRead)
	s.Tell(claude, "docs", "Stop")
	s.Tell(claude, "shop", "Stop")
	s.reads("4")
	s.is(island.Resting)

	for _, project := range []string{"one", "two", "docs", "shop"} {
		s.file(project, core.Archive)
	}
	s.reads()
	if s.size.Width != 44 {
		t.Errorf("it rests %v wide", s.size.Width)
	}
}

func TestARiskyRequestGoesToTheFrontButNeverReplacesTheCardOnScreen(t *testing.T) {
	s := start(t)
	first := s.Ask(claude, "a", bash("make one"))
	s.Shows("make one")
	s.Ask(claude, "b", bash("make two"))
	risky := s.Ask(claude, "c", bash("git push --force"))
	s.Shows("2 of 3", "make one")
	s.Tap("Allow")
	first.WasTold("allow")
	s.Shows("1 of 2", "Rewrites or deletes history")
	s.Tap("Next request")
	s.Shows("2 of 2", "make two")
	s.Tap("Next request")
	s.Tap("Deny")
	risky.WasTold("deny")
}

func TestAnIslandThatWasPutAwayOpensAtTheMostUrgentRequest(t *testing.T) {
	s := start(t)
	s.Ask(claude, "a", bash("make"))
	s.is(island.Request)
	s.press(core.ToggleKey)
	s.is(island.Glance)
	s.Ask(claude, "b", bash("git push --force"))
	s.Shows("1 of 2", "Rewrites or deletes history")
}

func TestTheIslandStaysAPillWhileTheWindowIsInFront(t *testing.T) {
	s := start(t)
	s.island.SetWindowInFront(true)
	s.Tell(claude, "web", "StopFailure", fields{"error": "rate_limit"})
	s.Shows("A usage limit was reached")
	s.is(island.Result) // and not the offer to hand off
	hook := s.Ask(claude, "api", bash("make"))
	s.reads("api", "make", "1", "1")
	s.is(island.Glance)
	if len(s.unshown) > 0 {
		t.Errorf("%d items were left for a notification", len(s.unshown))
	}

	s.press(core.ToggleKey)
	s.is(island.Request)
	s.island.SetWindowInFront(true)
	s.is(island.Glance)

	s.island.SetWindowInFront(false)
	s.Tap("Allow")
	hook.WasTold("allow")
	s.Shows("has hit a limit")
}

func TestPreviewRowsHaveTheTaskAndWhatItWantsAndNothingUnknown(t *testing.T) {
	s := start(t)
	s.island.SetWindowInFront(true)
	for _, project := range []string{"works", "failed", "plain", "risky"} {
		s.prompt(project, "Task of "+project)
	}
	s.Tell(claude, "failed", "StopFailure", fields{"error": "server_error"})
	s.Ask(claude, "plain", bash("make"))
	s.Ask(claude, "risky", bash("sudo ls"))
	s.CatchUp()
	s.island.Hover(true)
	s.Pass(island.HoverTime)
	s.Shows("2 waiting", "1 failed", "1 working")
	rest := s.Text()
	for _, next := range []string{"Task of risky", "sudo ls", "Task of plain", "make", "server failed", "Task of works"} {
		_, after, found := strings.Cut(rest, next)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", next, s.Text())
		}
		rest = after
	}
	s.Lacks("unknown")
	s.Lacks("0 done")
}

func TestACardsFolderHasATildeAndItsCommandHasNone(t *testing.T) {
	s := start(t)
	s.Ask(claude, "api", bash("ls "+s.Home), fields{"cwd": s.Path("src/api")})
	s.Shows("in ~/src/api", s.Home)
}
