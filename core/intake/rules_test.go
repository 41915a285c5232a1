package intake_test

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"skerry/core"
	"skerry/core/intake"
)

func TestADenyRuleRefusesAToolOrARequestAndIsLogged(t *testing.T) {
	withIntake(t, fakeAgent{}, func(t *testing.T, f *fixture) {
		f.useRules(commandRule(core.Denied, "git push*"), commandRule(core.Allowed, "git push origin"))
		f.send("tool", starts("git push origin")).prints("refused")
		f.send("request", asks("git push origin")).prints("deny")
		f.send("other", starts("git status")).prints("")
		f.wantNoRequest()
		for _, native := range []string{"tool", "request"} {
			if got := f.settlement(native); got.Verdict != core.Denied || got.By != core.ByRule {
				t.Errorf("for the %s the log has %+v", native, got)
			}
		}
	})
}

// A stuckHub takes no events until release is closed.
type stuckHub struct {
	intake.Hub
	release chan struct{}
}

func (h stuckHub) Report(events ...core.Event) (<-chan core.Decision, error) {
	<-h.release
	return h.Hub.Report(events...)
}

func TestADenyRuleDoesNotWaitForAStuckHub(t *testing.T) {
	withIntake(t, fakeAgent{}, func(t *testing.T, f *fixture) {
		stuck := stuckHub{Hub: f.hub, release: make(chan struct{})}
		f.deps.Hub = stuck
		f.intake = intake.New(f.deps)
		f.useRules(commandRule(core.Denied, "git push*"))

		hook := f.send("s", starts("git push"))
		time.Sleep(500 * time.Millisecond)
		hook.prints("refused")

		close(stuck.release)
		synctest.Wait()
		if got := f.settlement("s"); got.By != core.ByRule {
			t.Errorf("afterwards the log has %+v", got)
		}
	})
}

func TestAProjectsDenyRuleFollowsItsSessionsAndCoversVisitors(t *testing.T) {
	withIntake(t, fakeAgent{}, func(_ *testing.T, f *fixture) {
		rule := commandRule(core.Denied, "make deploy")
		rule.Project = f.folder
		f.useRules(rule)
		elsewhere := func(e core.Event) core.Event {
			e.Cwd = filepath.Join(filepath.Dir(f.folder), "web")
			return e
		}
		f.send("own", prompted())
		f.send("own", elsewhere(starts("make deploy"))).prints("refused")

		f.send("visitor", elsewhere(prompted()))
		f.send("visitor", elsewhere(starts("make deploy"))).prints("")
		f.send("visitor", starts("make deploy")).prints("refused")
	})
}

func TestAnAllowRuleAnswersOnlyTheRequestsThatItCovers(t *testing.T) {
	withIntake(t, fakeAgent{}, func(t *testing.T, f *fixture) {
		f.useRules(commandRule(core.Allowed, "make test"))
		f.send("s", starts("make test")).prints("") // the agent has not asked
		f.send("s", asks("make test")).prints("allow")
		if got := f.settlement("s"); got.Verdict != core.Allowed || got.By != core.ByRule {
			t.Errorf("the log has %+v", got)
		}
		f.send("s", asks("make test && make deploy")).stillWaits()
		f.wantState("s", core.Waiting)
	})
}

func TestAClosedGateAppliesDenyRulesWithoutAnIntakeAndLogsThemOnceOpen(t *testing.T) {
	withIntake(t, fakeAgent{}, func(t *testing.T, f *fixture) {
		f.useRules(commandRule(core.Denied, "git push*"))
		gate := intake.NewGate(t.Context(), f.deps.Agents, f.deps.Rules)
		f.await(gate.Take(f.call("s", starts("git push")), 0)).prints("refused")
		if sessions := f.hub.Latest().Sessions; len(sessions) > 0 {
			t.Errorf("the hub already has %+v", sessions)
		}

		gate.Open(f.intake)
		synctest.Wait()
		if got := f.settlement("s"); got.By != core.ByRule {
			t.Errorf("the log has %+v", got)
		}
	})
}

func TestAClosedGateHoldsOtherHooksOnlyBriefly(t *testing.T) {
	withIntake(t, fakeAgent{}, func(t *testing.T, f *fixture) {
		f.useRules(commandRule(core.Allowed, "make"))
		gate := intake.NewGate(t.Context(), f.deps.Agents, f.deps.Rules)
		early := f.await(gate.Take(f.call("s", asks("make")), 0))
		question := f.await(gate.Take(questionCall(t, "s"), 0))
		time.Sleep(time.Minute)
		early.prints("")
		question.stillWaits()

		late := f.await(gate.Take(f.call("s", asks("make")), 0))
		late.stillWaits()
		gate.Open(f.intake)
		late.prints("allow")
		if got := f.request(); got.Kind != core.QuestionKind {
			t.Errorf("the open request is %+v", got)
		}
	})
}
