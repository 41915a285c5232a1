package service_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/core/hub"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

// The worst that pruning, erasing or any other work can do is to hold up the hub, so this test does just that.
func TestADenyRuleHoldsWhileTheHubIsStuckAndIsLoggedAfterwards(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	rule := core.Rule{Effect: core.Denied, Kind: core.CommandRule, Pattern: "git push*"}
	agenttest.Must(t, c.Do(core.ChangeRules{Add: []core.Rule{rule}}))
	actor := c.Actor("claude-code", "api", "api")
	actor.Prompt("Ship it")

	release := jamHub(t, c.Hub)
	for _, event := range []string{"PreToolUse", "PermissionRequest"} {
		if said := actor.Send(event, agenttest.Bash("git push origin main")); !strings.Contains(said, `"deny"`) {
			t.Errorf("at %s the hook says %q", event, said)
		}
	}
	release()

	agenttest.Eventually(t, "both refusals are in the log", func() bool {
		entries := agenttest.Query(c, core.Timeline{Session: c.Session("api").ID, Limit: 20}).Entries
		others := func(e core.Entry) bool { return e.Settlement == nil || e.Settlement.By != core.ByRule }
		return len(slices.DeleteFunc(entries, others)) == 2
	})
}

func TestASessionFollowsItsAgentIntoAWorktreeAndKeepsItsProjectsName(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	c.Commit("api", "src/a.go", "a")
	c.Commit("other")
	c.Git("api", "worktree", "add", "-q", "-b", "fix", c.Path("throwaway"))
	actor := c.Actor("claude-code", "s", "api")
	actor.Prompt("Fix it")
	for _, step := range []struct{ cwd, subagent, root, branch string }{
		{"api/src", "", "api", "main"},
		{"other", "", "api", "main"},
		{"throwaway", "helper", "api", "main"},
		{"throwaway", "", "throwaway", "fix"},
		{"throwaway/src", "", "throwaway", "fix"},
	} {
		actor.Send("PreToolUse", agenttest.Bash("ls"), agenttest.Fields{"cwd": c.Path(step.cwd), "agent_id": step.subagent})
		s := c.Session("s")
		if s.Root != c.Path(step.root) || s.Cwd != s.Root || s.Branch != step.branch || s.Project != "api" {
			t.Errorf("after %+v the session has %+v", step, s.Facts)
		}
	}
	if projects := agenttest.Query(c, core.LaunchOptions{}).Projects; !slices.Equal(projects, []string{c.Path("api")}) {
		t.Errorf("the launcher offers %q", projects)
	}
}

func TestADenyRuleHoldsWhileOldHistoryIsPruned(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	rule := core.Rule{Effect: core.Denied, Kind: core.CommandRule, Pattern: "git push"}
	agenttest.Must(t, c.Do(core.ChangeRules{Add: []core.Rule{rule}}))
	agenttest.Must(t, c.Do(core.SetSetting{Key: "keep_history_days", Value: "1"}))
	var old []core.Event
	for n := range soak.Rounds(1000, 40_000) {
		at := time.Now().AddDate(0, 0, -3)
		old = append(old, core.Event{Kind: core.NoteLeft, Session: "old", At: at, Text: fmt.Sprint("note ", n)})
	}
	_, err := c.Hub.Report(old...)
	agenttest.Must(t, err)
	c.Hub.AwaitSaves()

	pruned := make(chan error, 1)
	go func() { pruned <- c.Cleaner.Sweep(t.Context(), time.Now()) }()
	actor := c.Actor("claude-code", "api", "api")
	for {
		if said := actor.Send("PreToolUse", agenttest.Bash("git push origin main")); !strings.Contains(said, `"deny"`) {
			t.Errorf("the hook says %q", said)
		}
		if len(pruned) > 0 {
			break
		}
	}
	agenttest.Must(t, <-pruned)
	if hits := agenttest.Query(c, core.Search{Text: "note", Limit: 1}); len(hits) > 0 {
		t.Errorf("nothing was pruned: %+v", hits)
	}
}

// jamHub holds the hub in the middle of a step until release is called. The hub logs a problem during its step, so a
// log handler that blocks is enough.
func jamHub(t *testing.T, h *hub.Hub) (release func()) {
	log := jammingLog{Handler: slog.NewTextHandler(t.Output(), nil), stuck: make(chan bool), released: make(chan bool)}
	before := slog.Default()
	slog.SetDefault(slog.New(log))
	go h.SetProblem(core.Problem{Topic: "jam", Message: core.ErrNotRunning})
	<-log.stuck
	slog.SetDefault(before)
	return func() { close(log.released) }
}

type jammingLog struct {
	slog.Handler
	stuck, released chan bool
}

func (l jammingLog) Handle(_ context.Context, record slog.Record) error {
	for attribute := range record.Attrs {
		if attribute.Value.String() == "jam" {
			close(l.stuck)
			<-l.released
		}
	}
	return nil
}
