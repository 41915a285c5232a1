package intake_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
)

func TestAFirstEventMakesASessionWithItsAgentProjectAndProcess(t *testing.T) {
	withIntake(t, fakeAgent{}, func(t *testing.T, f *fixture) {
		f.send("s", prompted()).prints("")
		got := f.session("s")
		if got.Agent != agentName || got.Label != "Fake" || got.Root != f.folder || got.Runner != f.runner {
			t.Errorf("the session has %+v", got.Facts)
		}
		f.wantState("s", core.Working)
	})
}

func TestAPersonsDecisionReachesTheHookAndANeutralOnePrintsNothing(t *testing.T) {
	for _, verdict := range []core.Verdict{core.Allowed, core.Denied, core.Neutral} {
		withIntake(t, fakeAgent{}, func(_ *testing.T, f *fixture) {
			hook := f.send("s", asks("make"))
			hook.stillWaits()
			f.decide(core.Decision{Verdict: verdict})
			hook.prints(string(verdict))
			f.wantNoRequest()
		})
	}
}

func TestAHookThatGoesAwayClosesItsRequest(t *testing.T) {
	withIntake(t, fakeAgent{}, func(t *testing.T, f *fixture) {
		hook := f.send("s", asks("make"))
		request := f.request()
		hook.hangUp()
		hook.prints("")
		f.wantNoRequest()
		if got := f.settlement("s"); got.Outcome != core.AnsweredElsewhere || got.Verdict != core.Neutral {
			t.Errorf("the log has %+v", got)
		}
		if err := core.Do(t.Context(), f.hub, core.Deny{Request: request.ID}); !errors.Is(err, core.ErrSettled) {
			t.Errorf("a late answer gives %v", err)
		}
	})
}

type panickingAgent struct{ fakeAgent }

func (panickingAgent) Decode(hookwire.Call) ([]core.Event, error) { panic("a bug") }

func TestACallThatCannotBeReadIsNeutralAndReported(t *testing.T) {
	for name, c := range map[string]struct {
		agent adapter.Agent
		call  hookwire.Call
		topic string
	}{
		"no agent":   {fakeAgent{}, hookwire.Call{}, "payload.noAgent"},
		"too large":  {fakeAgent{}, hookwire.Call{Agent: agentName, Fault: hookwire.TooLarge}, "payload.tooLarge"},
		"incomplete": {fakeAgent{}, hookwire.Call{Agent: agentName, Fault: hookwire.Incomplete}, "payload.incomplete"},
		"not JSON":   {fakeAgent{}, hookwire.Call{Agent: agentName, Payload: []byte("{")}, "error.other"},
		"a panic":    {panickingAgent{}, hookwire.Call{Agent: agentName}, "error.other"},
	} {
		withIntake(t, c.agent, func(t *testing.T, f *fixture) {
			f.await(f.intake.Take(c.call, 0)).prints("")
			snapshot := f.hub.Latest()
			if !snapshot.HasProblem(c.topic) || len(snapshot.Sessions) > 0 {
				t.Errorf("%s: the problems are %+v, and the sessions %+v", name, snapshot.Problems, snapshot.Sessions)
			}
		})
	}
}

func TestAnOptionalRequestIsRaisedOnlyWithApprovalsOn(t *testing.T) {
	withIntake(t, fakeAgent{}, func(_ *testing.T, f *fixture) {
		optional := asks("make")
		optional.Optional = true
		askSettings := hookwire.Call{Agent: agentName, Event: adapter.SettingsEvent}

		f.await(f.intake.Take(askSettings, 0)).prints(`{"approvals":false}`)
		f.send("s", optional).prints("")
		f.wantNoRequest()

		f.turnApprovalsOn()
		f.await(f.intake.Take(askSettings, 0)).prints(`{"approvals":true}`)
		f.send("s", optional).stillWaits()
		f.wantState("s", core.Waiting)
	})
}

func TestAnUnattendedSessionIsNeverHeldButDenyRulesStillApply(t *testing.T) {
	withIntake(t, fakeAgent{}, func(_ *testing.T, f *fixture) {
		f.runner.Unattended = true
		f.useRules(commandRule(core.Denied, "git push*"))
		f.send("s", asks("make")).prints("")
		f.wantNoRequest()
		f.send("s", asks("git push")).prints("deny")
	})
}

type singleConversationAgent struct{ fakeAgent }

func (singleConversationAgent) OneAtATime() {}

func TestANewConversationEndsOnlyTheOlderOnesOfTheSameProcess(t *testing.T) {
	for agent, want := range map[adapter.Agent]core.State{
		singleConversationAgent{}: core.Ended,
		fakeAgent{}:               core.Working,
	} {
		withIntake(t, agent, func(_ *testing.T, f *fixture) {
			f.runner = runnerWith(8)
			f.send("other process", prompted())
			f.runner = runnerWith(7)
			f.send("old", prompted())
			f.send("new", prompted())
			f.wantState("old", want)
			f.wantState("new", core.Working)
			f.wantState("other process", core.Working)
		})
	}
}

// guestConnector is the adapter of an agent that can also arrive as a guest.
type guestConnector struct{ adapter.Connector }

func (guestConnector) Identity() core.Identity { return core.Identity{Name: "guest"} }

func TestAGuestGetsNoAnswerAndIsIgnoredOnceItHasHooksOfItsOwn(t *testing.T) {
	withIntake(t, fakeAgent{}, func(t *testing.T, f *fixture) {
		asGuest := func(e core.Event) core.Event {
			e.Facts.Agent = "guest"
			return e
		}
		f.useRules(commandRule(core.Denied, "git push*"))
		f.send("first", asGuest(starts("git push"))).prints("")
		if got := f.session("first").Agent; got != "guest" {
			t.Errorf("the session's agent is %q", got)
		}

		f.deps.Setup.MarkHeard(guestConnector{})
		f.send("second", asGuest(prompted())).prints("")
		if sessions := f.hub.Latest().Sessions; len(sessions) != 1 {
			t.Errorf("the sessions are %+v", sessions)
		}
	})
}

type collectingAgent struct{ fakeAgent }

func (collectingAgent) Collect(decision core.Decision) hookwire.Reply {
	return hookwire.Reply{Output: []byte("collected " + decision.Verdict)}
}

func TestACollectorGetsItsDecisionOnceAtTheStartOfThatTool(t *testing.T) {
	withIntake(t, collectingAgent{}, func(_ *testing.T, f *fixture) {
		hook := f.send("s", asks("make"))
		f.decide(core.Decision{Verdict: core.Denied})
		hook.prints("deny")

		another := starts("make")
		another.Call.ID = "2"
		f.send("s", another).prints("")
		f.send("s", starts("make")).prints("collected deny")
		f.send("s", starts("make")).prints("")
	})
}

// A keyAgent's dialog is always on the screen. It records what is typed, and then fails with err.
type keyAgent struct {
	fakeAgent
	typed chan core.Verdict
	err   error
}

func (keyAgent) Shows(context.Context, core.Session, core.Call) bool { return true }

func (a keyAgent) Type(_ context.Context, _ core.Session, _ core.Call, decision core.Decision) error {
	a.typed <- decision.Verdict
	return a.err
}

func TestADecisionIsTypedIntoADialogAndAFailureToTypeIsShown(t *testing.T) {
	for err, want := range map[error]core.Outcome{nil: core.OutcomeSent, core.ErrPaneBusy: core.HandedBack} {
		agent := keyAgent{typed: make(chan core.Verdict, 1), err: err}
		withIntake(t, agent, func(t *testing.T, f *fixture) {
			f.runner.TmuxPane = "%1"
			f.turnApprovalsOn()
			f.send("s", starts("make"))
			f.send("s", core.Event{Kind: core.AskedInTerminal}).prints("")
			time.Sleep(time.Second)
			if got := f.request().Call.Command; got != "make" {
				t.Errorf("the request is for %q", got)
			}

			f.decide(core.Decision{Verdict: core.Allowed})
			time.Sleep(time.Second)
			if len(agent.typed) != 1 || <-agent.typed != core.Allowed {
				t.Error("the verdict was not typed")
			}
			warned := len(f.session("s").Notes) > 0
			if got := f.settlement("s").Outcome; got != want || warned != (err != nil) {
				t.Errorf("after the error %v, the outcome is %s and warned is %t", err, got, warned)
			}
		})
	}
}

// questionCall returns a call to ask_user, as Skerry's MCP server sends it.
func questionCall(t *testing.T, native string) hookwire.Call {
	question := &core.Question{Text: "Which colour?", FreeText: true}
	payload, err := json.Marshal(core.ToolCall{ID: "q1", Thread: native, Question: question})
	must(t, err)
	return hookwire.Call{Agent: agentName, Event: core.ToolEvent, Payload: payload}
}

func TestASubagentsQuestionThroughTheMCPServerBelongsToItsParent(t *testing.T) {
	withIntake(t, fakeAgent{}, func(t *testing.T, f *fixture) {
		f.send("parent", core.Event{Kind: core.SubagentStarted, Subagent: "child"})
		hook := f.await(f.intake.Take(questionCall(t, "child"), 0))
		f.wantState("parent", core.Waiting)
		f.decide(core.Decision{Verdict: core.Answered, Answers: []string{"Blue"}})
		hook.prints(`{"verdict":"answer","answers":["Blue"]}`)
	})
}

func TestADrivenSessionGoesByItsServerAndNotByItsHooks(t *testing.T) {
	withIntake(t, fakeAgent{}, func(t *testing.T, f *fixture) {
		f.useRules(commandRule(core.Denied, "git push*"))
		facts := core.Facts{Cwd: f.folder, Runner: f.runner, Hosting: core.Hosting{Structured: true}}
		sink := f.intake.Sink(fakeAgent{}, facts)
		sink.Tell(core.Event{Kind: core.Prompted, Text: "Do it", Facts: core.Facts{NativeID: "s"}})

		f.send("s", asks("make")).prints("")
		f.send("s", core.Event{Kind: core.TurnDone}).prints("")
		f.wantState("s", core.Working)

		decision := sink.Ask(asks("git push"))(t.Context())
		if decision.Verdict != core.Denied || !strings.Contains(decision.Reason, "git push*") {
			t.Errorf("the server is told %+v", decision)
		}
		await := sink.Ask(asks("make"))
		f.decide(core.Decision{Verdict: core.Allowed})
		if decision := await(t.Context()); decision.Verdict != core.Allowed {
			t.Errorf("the server is told %+v", decision)
		}
	})
}

// An endingAgent's sessions are over if they are called "over".
type endingAgent struct{ fakeAgent }

func (endingAgent) HasEnded(session core.Session) bool { return session.NativeID == "over" }

func TestTheMonitorEndsASessionThatNoHookHasEnded(t *testing.T) {
	withIntake(t, endingAgent{}, func(t *testing.T, f *fixture) {
		f.runner = core.Runner{}
		go f.intake.Run(t.Context())
		f.send("over", prompted())
		f.send("running", prompted())
		time.Sleep(5 * time.Second)
		f.wantState("over", core.Ended)
		f.wantState("running", core.Working)
	})
}
