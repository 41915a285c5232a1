package live_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/hub/live"
)

// A bench feeds events to the state, a second apart.
type bench struct {
	*live.State
	t   *testing.T
	now time.Time
}

func newBench(t *testing.T) *bench {
	b := &bench{State: live.New(nil), t: t, now: time.Unix(1_800_000_000, 0)}
	b.feed("a", core.Event{Kind: core.Prompted, Text: "First task"})
	return b
}

func (b *bench) feed(session string, events ...core.Event) {
	for _, e := range events {
		b.now = b.now.Add(time.Second)
		e.Session = session
		e.At = b.now
		b.Apply(e)
	}
}

// warned checks that the session at an index has one note for each wanted text, in order.
func (b *bench) warned(session int, want ...string) {
	b.t.Helper()
	sessions, _ := b.View()
	notes := sessions[session].Notes
	for i := range max(len(notes), len(want)) {
		if len(notes) != len(want) || !strings.Contains(notes[i].Text, want[i]) {
			b.t.Fatalf("the notes are %+v, not %q", notes, want)
		}
	}
}

func commandEnd(kind core.EventKind, line string) core.Event {
	return core.Event{Kind: kind, Call: core.Call{Tool: "Bash", Kind: core.CallRun, Command: line, Target: line}}
}

func editOf(path string) core.Event {
	return core.Event{Kind: core.ToolFinished, Cwd: "/api", Call: core.Call{Kind: core.CallEdit, Files: []string{path}}}
}

func TestATestsResultIsClaimedOnlyWhereTheExitStatusIsItsOwn(t *testing.T) {
	// Each line has its result when the command succeeds, and then when it fails.
	for line, want := range map[string]string{
		"go test ./...":                    "passed failed",
		"cd web && CI=1 npm run test:unit": "passed failed",
		"timeout 60 python3 -m pytest -x":  "passed failed",
		"(cargo +nightly test)":            "passed failed",
		"./gradlew :app:test":              "passed failed",
		"pytest -n 4":                      "passed failed",
		"make -C api test && git push":     "passed unknown",
		"npm run lint && npm test":         "passed unknown",
		"pytest | tail -5":                 "unknown unknown",
		"npm test || true":                 "unknown unknown",
		"go test; echo done":               "unknown unknown",
		"npm test &":                       "unknown unknown",
		"pytest --help":                    " ",
		"make -n test":                     " ",
		"echo go test":                     " ",
		"test -f x":                        " ",
		"git checkout test":                " ",
		"cat jest.config.js":               " ",
		"npm install vitest":               " ",
	} {
		var got []string
		for _, kind := range []core.EventKind{core.ToolFinished, core.ToolFailed} {
			b := newBench(t)
			b.feed("a", commandEnd(kind, line))
			sessions, _ := b.View()
			got = append(got, string(sessions[0].Evidence.Result))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, not %q", line, got, want)
		}
	}
}

func TestAnExitStatusFromTheRecordsCountsOnceAndADeniedCommandNotAtAll(t *testing.T) {
	b := newBench(t)
	for n := range 2 {
		hook := commandEnd(core.ToolFinished, "npm test")
		hook.Call.ID = fmt.Sprint(n)
		hook.Unsure = true
		record := commandEnd(core.CommandEnded, "npm test")
		record.Call.ID = hook.Call.ID
		record.Failed = true
		b.feed("a", hook, editOf("a.js"), record, record)
	}
	denied := commandEnd(core.ToolFailed, "make test")
	denied.Unsure = true
	b.feed("a", denied, denied, denied)
	sessions, _ := b.View()
	e := sessions[0].Evidence
	if e.Test != "npm test" || e.Result != core.TestsFailed || !e.EditedSince() || e.Files != 1 {
		t.Errorf("the evidence is %+v", e)
	}
	b.warned(0)
}

func TestARepeatedFailureIsFlaggedSoonerWithoutEditsAndClearsOnSuccess(t *testing.T) {
	b := newBench(t)
	failure := commandEnd(core.ToolFailed, "make")
	b.feed("a", failure, failure, commandEnd(core.ToolFailed, "make all"))
	b.warned(0)
	b.feed("a", failure, failure)
	b.warned(0, "failed 3 times: make")
	b.feed("a", commandEnd(core.ToolFinished, "make"))
	for range 5 {
		b.feed("a", failure, editOf("a.c"))
	}
	b.warned(0)
	b.feed("a", failure)
	b.warned(0, "failed 6 times")
}

func TestTwoLiveSessionsThatChangeOneFileAreBothWarnedOnce(t *testing.T) {
	b := newBench(t)
	b.feed("b", core.Event{Kind: core.Prompted, Text: "Second task"}, editOf("other.go"), editOf("/api/old.go"))
	b.now = b.now.Add(2 * time.Hour)
	b.feed("a", editOf("/api/main.go"), editOf("old.go"))
	b.warned(0)
	b.feed("b", editOf("./main.go"), editOf("main.go"))
	b.feed("a", editOf("main.go"))
	b.warned(0, "Second task")
	b.warned(1, "/api/main.go is also being changed")
	b.feed("b", editOf("last.go"), core.Event{Kind: core.SessionEnded})
	b.feed("a", editOf("last.go"))
	b.warned(0, "Second task")
}

func TestLongSilenceIsFlaggedUntilTheSessionItselfIsHeard(t *testing.T) {
	b := newBench(t)
	b.feed("a", core.Event{Kind: core.UsageMeasured})
	b.Tick(b.now.Add(9 * time.Minute))
	b.warned(0)
	b.now = b.NextTick()
	b.Tick(b.now)
	b.feed("a", core.Event{Kind: core.UsageMeasured})
	b.warned(0, "Silent for over 10 minutes")
	b.feed("a", core.Event{Kind: core.Alive})
	b.warned(0)
}

func TestALimitAlertsOnceAWindowAndARestingSessionCannotSetItBack(t *testing.T) {
	b := newBench(t)
	resets := b.now.Add(time.Hour)
	reading := func(used float64) core.Event {
		return core.Event{
			Kind: core.UsageMeasured,
			Limits: []core.PlanLimit{
				{Identity: core.Identity{Name: "x", Label: "X"}, Minutes: core.FiveHours, Used: used, ResetsAt: resets},
			},
		}
	}
	b.feed("b", core.Event{Kind: core.Prompted, Text: "Later"}, reading(89))
	b.feed("a", reading(10), core.Event{Kind: core.Alive}, reading(10))
	b.feed("unknown", reading(5))
	if sessions, _ := b.View(); b.Limits()[0].Used != 89 || len(sessions) != 2 {
		t.Errorf("the limits are %+v, with %d sessions", b.Limits(), len(sessions))
	}
	b.feed("b", reading(91))
	b.warned(1, "Five-hour limit at 91% for X")
	b.feed("b", core.Event{Kind: core.Prompted, Text: "More"}, reading(95))
	b.warned(1)
	b.now = resets
	if b.Limits()[0].Known(b.now) {
		t.Error("a figure outlived its window")
	}
	resets = resets.Add(5 * time.Hour)
	b.feed("b", core.Event{Kind: core.Alive}, reading(92))
	b.warned(1, "92%")
}
