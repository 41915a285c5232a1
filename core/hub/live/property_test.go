package live_test

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"skerry/core"
	"skerry/core/hub/live"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "300")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

var anyKind = rapid.SampledFrom([]core.EventKind{
	core.SessionStarted,
	core.SessionEnded,
	core.Prompted,
	core.ToolStarted,
	core.ToolFinished,
	core.ToolFailed,
	core.ToolClosed,
	core.AskedInTerminal,
	core.DialogClosed,
	core.PlanUpdated,
	core.SubagentStarted,
	core.SubagentStopped,
	core.TurnDone,
	core.TurnFailed,
	core.Interrupted,
	core.Alive,
})

func TestEveryRequestIsAnsweredOnceAndOnlyAsAPersonSaid(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		m := &model{
			run:     start(outer),
			asked:   map[string]string{},
			said:    map[string]core.Verdict{},
			granted: map[string]bool{},
			rows:    map[string]core.Session{},
		}
		t.Repeat(map[string]func(*rapid.T){
			"event":   m.anyEvent,
			"ask":     m.anyRequest,
			"decide":  m.anyDecision,
			"abandon": func(t *rapid.T) { m.Abandon(m.pickRequest(t), m.now) },
			"watch":   func(t *rapid.T) { m.SetWatched(rapid.Bool().Draw(t, "watched"), m.now) },
			"wait":    func(t *rapid.T) { m.pass(time.Duration(rapid.IntRange(1, 900).Draw(t, "seconds")) * time.Second) },
			"":        m.check,
		})
		m.Close(m.now)
		m.collect()
		if len(m.answers) != len(m.ids) {
			t.Fatalf("%d of %d requests were answered", len(m.answers), len(m.ids))
		}
	})
}

// A model takes random steps, and remembers what a person has said so that the answers can be checked.
type model struct {
	*run
	ids     []string                // of all requests so far
	asked   map[string]string       // each request's session and command
	said    map[string]core.Verdict // the verdict that each request should get
	granted map[string]bool         // the values of asked that were allowed for the session

	lastSessions []core.Session
	lastView     string                  // lastSessions as they were when they were taken
	rows         map[string]core.Session // built up from [live.State.TakeRows]
}

func pick(t *rapid.T, options ...string) string { return rapid.SampledFrom(options).Draw(t, "pick") }

func (m *model) pickRequest(t *rapid.T) string { return pick(t, append(m.ids, "none")...) }

func randomEvent(t *rapid.T, kind core.EventKind) core.Event {
	return core.Event{
		Kind:     kind,
		Session:  pick(t, "s", "t"),
		Subagent: pick(t, "", "", "x"),
		Call:     command(pick(t, "", "1", "2"), pick(t, "ls", "rm")),
		Plan:     []core.PlanItem{{ID: "1", Text: pick(t, "a", "b")}},
	}
}

func (m *model) anyEvent(t *rapid.T) {
	e := randomEvent(t, anyKind.Draw(t, "kind"))
	e.FromRecords = rapid.Bool().Draw(t, "observed")
	m.send(e)
}

func (m *model) anyRequest(t *rapid.T) {
	e := randomEvent(t, core.Asked)
	e.Request = fmt.Sprintf("r%d.", len(m.ids))
	e.Wait = core.Wait(pick(t, "beside", "hides", "unknown"))
	m.ids = append(m.ids, e.Request)
	m.asked[e.Request] = e.Session + e.Call.Command
	m.send(e)
	if m.outcomes[e.Request].By == core.ByGrant && m.granted[m.asked[e.Request]] {
		m.said[e.Request] = core.Allowed
	}
}

func (m *model) anyDecision(t *rapid.T) {
	id := m.pickRequest(t)
	verdict := core.Verdict(pick(t, "allow", "deny", ""))
	forSession := rapid.Bool().Draw(t, "for session")
	if err := m.decide(id, verdict, forSession); err != nil {
		return
	}
	m.said[id] = verdict
	if forSession && verdict == core.Allowed {
		m.granted[m.asked[id]] = true
	}
}

// check runs after every step.
func (m *model) check(t *rapid.T) {
	m.collect()
	if m.lastView != "" && fmt.Sprint(m.lastSessions) != m.lastView {
		t.Fatalf("a snapshot changed after it was taken")
	}
	sessions, requests := m.View()
	checkCaches(t, m.State, m.rows, sessions)
	m.lastSessions = sessions
	m.lastView = fmt.Sprint(sessions)
	snapshot := core.Snapshot{Sessions: sessions, Requests: requests}
	for _, id := range m.ids {
		want := []core.Decision{{Verdict: m.said[id]}}
		if snapshot.RequestIndex(id) >= 0 {
			want = nil
		}
		if !reflect.DeepEqual(m.answers[id], want) {
			t.Fatalf("%s was answered %+v, want %+v", id, m.answers[id], want)
		}
	}
	for _, request := range requests {
		if snapshot.Session(request.Session).State != core.Waiting {
			t.Fatalf("a request is open in a session that is not waiting: %+v", snapshot)
		}
	}
}

// checkCaches compares what the state keeps up to date step by step with what going through all sessions gives.
func checkCaches(t *rapid.T, state *live.State, rows map[string]core.Session, sessions []core.Session) {
	next := state.NextTick()
	due := state.Due()
	if !next.IsZero() && (due.IsZero() || due.After(next)) {
		t.Fatalf("it is due at %s, but has something to do at %s", due, next)
	}
	changed := state.TakeRows()
	if changed.All {
		clear(rows)
	}
	for _, row := range changed.Sessions {
		rows[row.ID] = *row
	}
	differs := func(s core.Session) bool { return !reflect.DeepEqual(rows[s.ID], s) }
	if len(rows) != len(sessions) || slices.ContainsFunc(sessions, differs) {
		t.Fatalf("the rows are %+v, but the sessions %+v", rows, sessions)
	}
}
