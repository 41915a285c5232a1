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
	core.Resumed,
	core.PlanUpdated,
	core.SubagentStarted,
	core.SubagentStopped,
	core.TurnDone,
	core.TurnFailed,
	core.Interrupted,
	core.Heard,
})

func TestEveryRequestIsAnsweredOnceAndOnlyAsAPersonSaid(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		r := start(outer)
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "pick") }
		event := func(kind core.EventKind) core.Event {
			return core.Event{
				Kind:     kind,
				Session:  pick("s", "t"),
				Subagent: pick("", "", "x"),
				Call:     command(pick("", "1", "2"), pick("ls", "rm")),
				Plan:     []core.PlanItem{{ID: "1", Text: pick("a", "b")}},
			}
		}
		var ids []string
		asked := map[string]string{}
		said := map[string]core.Verdict{}
		granted := map[string]bool{}
		var lastView string
		var lastSessions []core.Session
		rows := map[string]core.Session{}
		t.Repeat(map[string]func(*rapid.T){
			"event": func(t *rapid.T) {
				e := event(anyKind.Draw(t, "kind"))
				e.Observed = rapid.Bool().Draw(t, "observed")
				r.send(e)
			},
			"ask": func(*rapid.T) {
				e := event(core.Asked)
				e.Request, e.Wait = fmt.Sprintf("r%d.", len(ids)), core.Wait(pick("beside", "hides", "unknown"))
				ids = append(ids, e.Request)
				asked[e.Request] = e.Session + e.Call.Command
				r.send(e)
				if r.outcomes[e.Request].By == core.ByGrant && granted[asked[e.Request]] {
					said[e.Request] = core.Allowed
				}
			},
			"decide": func(t *rapid.T) {
				id := pick(append(ids, "none")...)
				verdict := core.Verdict(pick("allow", "deny", ""))
				forSession := rapid.Bool().Draw(t, "for session")
				if r.decide(id, verdict, forSession) == nil {
					said[id] = verdict
					granted[asked[id]] = granted[asked[id]] || forSession && verdict == core.Allowed
				}
			},
			"abandon": func(*rapid.T) { r.Abandon(pick(append(ids, "none")...), r.now) },
			"watch":   func(t *rapid.T) { r.SetWatched(rapid.Bool().Draw(t, "watched"), r.now) },
			"wait":    func(t *rapid.T) { r.pass(time.Duration(rapid.IntRange(1, 900).Draw(t, "seconds")) * time.Second) },
			"": func(t *rapid.T) {
				r.collect()
				if lastView != "" && fmt.Sprint(lastSessions) != lastView {
					t.Fatalf("a snapshot changed after it was taken")
				}
				sessions, requests := r.View()
				checkShortcuts(t, r.State, rows, sessions)
				lastSessions = sessions
				lastView = fmt.Sprint(sessions)
				snapshot := core.Snapshot{Sessions: sessions, Requests: requests}
				for _, id := range ids {
					want := []core.Decision{{Verdict: said[id]}}
					if snapshot.RequestIndex(id) >= 0 {
						want = nil
					}
					if !reflect.DeepEqual(r.answers[id], want) {
						t.Fatalf("%s was answered %+v, want %+v", id, r.answers[id], want)
					}
				}
				if slices.ContainsFunc(
					requests,
					func(q core.Request) bool { return snapshot.Session(q.Session).State != core.Waiting },
				) {
					t.Fatalf("a request is open in a session that is not waiting: %+v", snapshot)
				}
			},
		})
		r.Close(r.now)
		r.collect()
		if len(r.answers) != len(ids) {
			t.Fatalf("%d of %d requests were answered", len(r.answers), len(ids))
		}
	})
}

// checkShortcuts compares what the state keeps up to date step by step with what going through all sessions gives.
func checkShortcuts(t *rapid.T, state *live.State, rows map[string]core.Session, sessions []core.Session) {
	if next, due := state.NextTick(), state.Due(); !next.IsZero() && (due.IsZero() || due.After(next)) {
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
