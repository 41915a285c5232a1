package live_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/hub/live"
	"skerry/platform/process"
)

// A run drives one session, a second at a time.
type run struct {
	*live.State
	t        *testing.T
	now      time.Time
	answers  map[string][]core.Decision
	outcomes map[string]core.Settlement
	records  []core.SessionRecord
}

func start(t *testing.T, records ...core.SessionRecord) *run {
	r := &run{
		State:    live.New(records),
		t:        t,
		now:      time.Unix(1e9, 0),
		answers:  map[string][]core.Decision{},
		outcomes: map[string]core.Settlement{},
	}
	r.SetWait(time.Minute)
	r.SetWatched(true, r.now)
	return r
}

func command(id, text string) core.Call {
	return core.Call{
		ID:          id,
		Tool:        "Bash",
		Kind:        core.CallRun,
		Target:      core.FirstLine(text),
		Command:     text,
		Fingerprint: text,
	}
}

// collect keeps the effects that the state has produced, as the hub would carry them out.
func (r *run) collect() {
	effects := r.TakeEffects()
	for _, answer := range effects.Answers {
		r.answers[answer.Request] = append(r.answers[answer.Request], answer.Decision)
	}
	for _, settlement := range effects.Settlements {
		r.outcomes[settlement.Request] = settlement
	}
	if len(effects.Sessions) > 0 {
		r.records = effects.Sessions
	}
}

func (r *run) send(e core.Event) {
	r.now = r.now.Add(time.Second)
	if e.At.IsZero() {
		e.At = r.now
	}
	if e.Session == "" {
		e.Session = "s"
	}
	r.Apply(e)
	r.collect()
}

func (r *run) tell(kinds ...core.EventKind) {
	for _, kind := range kinds {
		r.send(core.Event{Kind: kind, Text: "text"})
	}
}

// ask starts a call whose id is also the request's, and asks about it as agents do, without that id.
func (r *run) ask(id, text string, wait core.Wait) {
	r.send(core.Event{Kind: core.ToolStarted, Call: command(id, text)})
	r.send(core.Event{Kind: core.Asked, Request: id, Call: command("", text), Wait: wait, Cwd: "/p"})
}

func (r *run) decide(id string, verdict core.Verdict, forSession bool) error {
	defer r.collect()
	how := core.Settlement{Decision: core.Decision{Verdict: verdict}, ForSession: forSession, By: "person", At: r.now}
	return r.Decide(id, how)
}

func (r *run) pass(d time.Duration) {
	r.now = r.now.Add(d)
	r.Tick(r.now)
	r.collect()
}

// is checks the session's state and the ids of the open requests.
func (r *run) is(state core.State, open ...string) {
	r.t.Helper()
	sessions, requests := r.View()
	hasID := func(request core.Request, id string) bool { return request.ID == id }
	if sessions[0].State != state || !slices.EqualFunc(requests, open, hasID) {
		r.t.Fatalf("want %s with %q open, got %s with %+v", state, open, sessions[0].State, requests)
	}
}

// ended checks a request's outcome, and that it was answered exactly once, with this verdict.
func (r *run) ended(id string, outcome core.Outcome, verdict core.Verdict) {
	r.t.Helper()
	if r.outcomes[id].Outcome != outcome || len(r.answers[id]) != 1 || r.answers[id][0].Verdict != verdict {
		r.t.Fatalf("%s: want %s %q, got %+v, answered %+v", id, outcome, verdict, r.outcomes[id], r.answers[id])
	}
}

func TestAVerdictIsConfirmedOnlyByWhatTheAgentThenDoes(t *testing.T) {
	for _, c := range []struct {
		verdict core.Verdict
		then    core.EventKind
		want    core.Outcome
	}{
		{core.Allowed, core.Alive, core.OutcomeSent},
		{core.Allowed, core.ToolFinished, core.Confirmed},
		{core.Allowed, core.ToolFailed, core.Confirmed},
		{core.Allowed, core.Interrupted, core.OutcomeSent},
		{core.Denied, core.ToolClosed, core.Confirmed},
		{core.Denied, core.TurnDone, core.Confirmed},
		{core.Denied, core.ToolFinished, core.AnsweredElsewhere}, // a Yes in the terminal came first
		{core.Denied, core.Interrupted, core.OutcomeSent},        // the call may have been running when the turn was stopped
		{core.Denied, core.SessionEnded, core.OutcomeSent},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			r := start(t)
			r.ask("a", "make", core.WaitDialogShown)
			if err := r.decide("a", c.verdict, false); err != nil {
				t.Fatal(err)
			}
			r.send(core.Event{Kind: c.then, Call: command("a", "make")})
			r.ended("a", c.want, c.verdict)
		})
	}
}

func TestAnAnswerInTheTerminalRemovesTheRequestAndALateOneDoesNothing(t *testing.T) {
	for name, answer := range map[string]func(*run){
		"the tool ends":    func(r *run) { r.send(core.Event{Kind: core.ToolFinished, Call: command("a", "make")}) },
		"the records say":  func(r *run) { r.send(core.Event{Kind: core.DialogClosed, FromRecords: true}) },
		"a plugin says":    func(r *run) { r.send(core.Event{Kind: core.DialogClosed}) },
		"the hook is gone": func(r *run) { r.Abandon("a", r.now); r.collect() },
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			r.ask("a", "make", core.WaitDialogShown)
			answer(r)
			r.is(core.Working)
			if err := r.decide("a", core.Denied, false); !errors.Is(err, core.ErrSettled) {
				t.Errorf("a late answer gave %v", err)
			}
			r.ended("a", core.AnsweredElsewhere, core.Neutral)
		})
	}
}

func TestFourToolsAskingAtOnceAreFourRequestsAndCleanUpNeverDenies(t *testing.T) {
	r := start(t)
	for _, id := range []string{"a", "b", "c", "d"} {
		r.ask(id, "make", core.WaitDialogShown)
	}
	r.is(core.Waiting, "a", "b", "c", "d")
	_ = r.decide("b", core.Allowed, false)
	r.send(core.Event{Kind: core.ToolFinished, Call: command("b", "make")})
	r.is(core.Waiting, "a", "c", "d")
	r.tell(core.SessionEnded)
	for _, id := range []string{"a", "c", "d"} {
		r.ended(id, core.Expired, core.Neutral)
	}
}

func TestOnlyAWaitThatMayHideTheDialogRunsOut(t *testing.T) {
	r := start(t)
	r.ask("beside", "1", core.WaitDialogShown)
	r.ask("unknown", "2", core.WaitUnknown)
	r.ask("hides", "3", core.WaitDialogHidden)
	if due := r.NextTick(); !due.Equal(r.now.Add(58 * time.Second)) {
		t.Errorf("next tick in %v", due.Sub(r.now))
	}
	r.pass(57 * time.Second)
	r.is(core.Waiting, "beside", "unknown", "hides")
	r.pass(time.Hour)
	r.is(core.Waiting, "beside")
	r.ended("hides", core.Expired, core.Neutral)
}

func TestWithNobodyWatchingNoDialogIsKeptHidden(t *testing.T) {
	r := start(t)
	r.ask("before", "1", core.WaitDialogHidden)
	r.SetWatched(false, r.now)
	r.ask("after", "2", core.WaitDialogHidden)
	r.ended("before", core.HandedBack, core.Neutral)
	r.ended("after", core.HandedBack, core.Neutral)
	r.is(core.Waiting) // in its terminal
	r.send(core.Event{Kind: core.ToolFinished, Call: command("after", "2")})
	r.is(core.Working)
	r.ask("beside", "3", core.WaitDialogShown)
	r.is(core.Waiting, "beside")
}

func TestAllowingForTheSessionCoversNoMoreThanItSays(t *testing.T) {
	edit := func(changes ...core.FileChange) core.Call {
		return core.Call{Changes: changes, Fingerprint: fmt.Sprint(changes)}
	}
	file := func(path, diff string) core.FileChange {
		return core.FileChange{Kind: core.FileEdited, Path: path, Diff: diff}
	}
	r := start(t)
	for i, call := range []core.Call{command("", "make test"), edit(file("/p/a", "+1"))} {
		r.send(
			core.Event{Kind: core.Asked, Request: fmt.Sprint("grant", i), Call: call, Wait: core.WaitDialogShown, Cwd: "/p"},
		)
		_ = r.decide(fmt.Sprint("grant", i), core.Allowed, true)
	}
	r = start(t, r.records...) // grants outlast a restart
	move := core.FileChange{Kind: core.FileEdited, Path: "/p/a", MovedTo: "/etc/a"}
	for name, c := range map[string]struct {
		core.Event
		covered bool
	}{
		"the same":        {core.Event{Call: command("", "make test"), Cwd: "/p"}, true},
		"another folder":  {core.Event{Call: command("", "make test"), Cwd: "/q"}, false},
		"a longer line":   {core.Event{Call: command("", "make test && rm x"), Cwd: "/p"}, false},
		"another session": {core.Event{Call: command("", "make test"), Cwd: "/p", Session: "t"}, false},
		"another edit":    {core.Event{Call: edit(file("/p/a", "+2"))}, true},
		"one more file":   {core.Event{Call: edit(file("/p/a", "+2"), file("/p/b", "+2"))}, false},
		"deleting it":     {core.Event{Call: edit(core.FileChange{Kind: core.FileDeleted, Path: "/p/a"})}, false},
		"moving it":       {core.Event{Call: edit(move)}, false},
	} {
		c.Kind = core.Asked
		c.Request = name
		c.Wait = core.WaitDialogShown
		r.send(c.Event)
		if (r.outcomes[name].By == core.ByGrant) != c.covered {
			t.Errorf("%s: %+v", name, r.outcomes[name])
		}
	}
	r.tell(core.SessionEnded, core.SessionStarted)
	r.ask("resumed", "make test", core.WaitDialogShown)
	if r.outcomes["resumed"].Outcome != core.OutcomeOpen {
		t.Error("a grant outlived its session")
	}
}

func TestAPrefixMustBeUniqueEvenAmongSettledRequests(t *testing.T) {
	r := start(t)
	r.ask("ab1", "safe", core.WaitDialogShown)
	_ = r.decide("ab", core.Neutral, false)
	r.ask("ab2", "dangerous", core.WaitDialogShown)
	for _, prefix := range []string{"ab", "", "x"} {
		if r.decide(prefix, core.Allowed, false) == nil {
			t.Errorf("%q was taken", prefix)
		}
	}
	r.is(core.Waiting, "ab2")
}

func TestALargeRequestIsOutlinedInSnapshotsAndKeptWhole(t *testing.T) {
	r := start(t)
	long := "echo " + strings.Repeat("x", 1<<20) + "; rm x"
	r.ask("a", long, core.WaitDialogShown)
	_, requests := r.View()
	whole, _ := r.Request("a")
	if !requests[0].Outlined || requests[0].Call.Command != "" || whole.Outlined || whole.Call.Command != long {
		t.Error("it was shortened, or passed off as whole")
	}
}

func TestAParentIsDoneOnceWhenItsLastSubagentIs(t *testing.T) {
	r := start(t)
	r.tell(core.Prompted)
	for _, name := range []string{"x", "y"} {
		r.send(core.Event{Kind: core.SubagentStarted, Subagent: name})
	}
	r.tell(core.TurnDone)
	r.send(core.Event{Kind: core.TurnDone, FromRecords: true})
	r.send(core.Event{Kind: core.SubagentStopped, Subagent: "x"})
	r.is(core.Working)
	r.send(core.Event{Kind: core.SubagentStopped, Subagent: "y"})
	r.is(core.Done)
}

func TestASubagentsFailureIsNotTheSessions(t *testing.T) {
	r := start(t)
	r.send(core.Event{Kind: core.SubagentStarted, Subagent: "x"})
	r.ask("a", "make", core.WaitDialogShown)
	r.send(core.Event{Kind: core.TurnFailed, Subagent: "x"})
	r.is(core.Waiting, "a")
	r.tell(core.TurnDone)
	r.is(core.Done)
}

func TestAHookThatGaveUpLeavesAHiddenDialogToBeAnswered(t *testing.T) {
	r := start(t)
	r.ask("a", "make", core.WaitDialogHidden)
	r.Abandon("a", r.now)
	r.is(core.Waiting)
}

func TestRecordsThatLagBehindTheHooksChangeNothing(t *testing.T) {
	r := start(t)
	stale := r.now
	r.tell(core.Prompted)
	for _, kind := range []core.EventKind{core.Interrupted, core.TurnFailed, core.TurnDone, core.AskedInTerminal} {
		r.send(core.Event{Kind: kind, FromRecords: true, At: stale})
		r.is(core.Working)
	}
	r.ask("a", "make", core.WaitDialogShown)
	r.send(core.Event{Kind: core.DialogClosed, FromRecords: true, At: stale})
	otherProcess := core.Runner{ID: process.ID{PID: 9}}
	r.send(core.Event{Kind: core.SessionEnded, FromRecords: true, Facts: core.Facts{Runner: otherProcess}})
	r.is(core.Waiting, "a")
	r.tell(core.TurnDone)
	r.send(core.Event{Kind: core.Interrupted, FromRecords: true})
	r.is(core.Done)
}

func TestThereAreNoGhosts(t *testing.T) {
	r := start(t)
	count := func(want int, why string) {
		t.Helper()
		if sessions, _ := r.View(); len(sessions) != want {
			t.Fatalf("%s: %+v", why, sessions)
		}
	}
	r.tell(core.SessionEnded)
	count(0, "the end of a session never seen")
	r.tell(core.ToolFinished)
	r.is(core.Working) // the session was already running
	r.tell(core.Interrupted, core.ToolFinished)
	r.is(core.Idle) // a command may outlast its turn
	r.pass(13 * time.Hour)
	r.is(core.Ended) // its process was never known
	r.tell(core.TurnDone, core.Alive)
	r.is(core.Ended)
	r.pass(11 * time.Minute)
	count(0, "long after its end")
}

func TestAPluginsWordThatTheDialogHasClosedEndsTheWaitInTheTerminal(t *testing.T) {
	for name, wait := range map[string]func(*run){
		"it asked there": func(r *run) { r.send(core.Event{Kind: core.AskedInTerminal}) },
		"its request was handed back": func(r *run) {
			r.ask("a", "make", core.WaitDialogShown)
			if err := r.decide("a", core.Neutral, false); err != nil {
				t.Fatal(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			wait(r)
			r.is(core.Waiting)
			r.send(core.Event{Kind: core.DialogClosed})
			r.is(core.Working)
		})
	}
}
