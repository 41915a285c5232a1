package service_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"skerry/agents"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/test/agenttest"
)

// overBoth runs a test with the hub itself as its client, and again over the socket.
func overBoth(t *testing.T, test func(*testing.T, *agenttest.Core, core.Client)) {
	t.Run("in process", func(t *testing.T) {
		c := agenttest.StartCore(t, agents.All{})
		test(t, c, c.Hub)
	})
	t.Run("over the socket", func(t *testing.T) {
		c := agenttest.StartCore(t, agents.All{})
		test(t, c, c.Dial())
	})
}

func TestARetriedCommandIsHarmless(t *testing.T) {
	overBoth(t, func(t *testing.T, c *agenttest.Core, client core.Client) {
		hook := c.Ask("claude-code", "s", agenttest.Bash("make"))
		command := core.Command{ID: "1", Via: core.ViaShortcut, Action: core.Allow{Request: hook.Request}}
		agenttest.Must(t, errors.Join(client.Send(t.Context(), command), client.Send(t.Context(), command)))
		hook.WasTold("allow")
		if err := core.Do(t.Context(), client, command.Action); !errors.Is(err, core.ErrSettled) {
			t.Errorf("a second answer gave %v", err)
		}
		page, err := core.Ask(t.Context(), client, core.Timeline{Session: c.Hub.Latest().Sessions[0].ID, Limit: 1})
		agenttest.Must(t, err)
		from := core.FromSocket
		if client == core.Client(c.Hub) {
			from = core.FromApp
		}
		s := page.Entries[0].Settlement
		if s.By != core.ByPerson || s.From != from || s.Via != core.ViaShortcut || s.Outcome != core.OutcomeSent {
			t.Errorf("the log has %+v", s)
		}
	})
}

func TestAWatcherThatIsNotReadingHoldsNobodyUpAndThenGetsTheNewest(t *testing.T) {
	overBoth(t, func(t *testing.T, c *agenttest.Core, client core.Client) {
		ctx, cancel := context.WithCancel(t.Context())
		snapshots, err := client.Watch(ctx, core.Program)
		agenttest.Must(t, err)
		for range 200 {
			c.Tell("claude-code", "s", "PreToolUse", agenttest.Bash("make"))
		}
		c.Tell("claude-code", "s", "Stop")
		var last core.Snapshot
		received := 0
		for last = range snapshots {
			received++
			if len(last.Sessions) == 1 && last.Sessions[0].State == core.Done {
				cancel()
			}
		}
		cancel()
		if received > 100 || last.Sessions[0].Steps != 200 {
			t.Errorf("%d snapshots, the last %+v", received, last)
		}
	})
}

func TestAnEventIsStoredBeforeItsHookIsAnswered(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	for _, prompt := range []string{"one", "two", "three"} {
		c.Tell("codex", "s", "UserPromptSubmit", agenttest.Fields{"prompt": prompt})
		page, err := core.Ask(t.Context(), c.Hub, core.Timeline{Session: c.Hub.Latest().Sessions[0].ID, Limit: 1})
		if err != nil || page.Entries[0].Text != prompt {
			t.Fatalf("after %q the log has %+v, %v", prompt, page, err)
		}
	}
}

func TestEveryActionAndQueryIsServed(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	client := c.Dial()
	unsupported := core.NewMessage("error.unsupported")
	// The first of these waits for a person, and only a device may send the others.
	skipped := []core.Action{core.SendTestRequest{}, core.Subscribe{}, core.TestAlert{}}
	for _, action := range core.Actions() {
		if slices.Contains(skipped, action) {
			continue
		}
		if err := core.Do(t.Context(), client, action); errors.Is(err, unsupported) {
			t.Errorf("%s is not served", action.ActionName())
		}
	}
	for _, query := range core.Queries() {
		if errors.Is(client.Ask(t.Context(), query, new(any)), unsupported) {
			t.Errorf("%s is not served", query.QueryName())
		}
	}
	if err := core.Do(t.Context(), client, fromTheFuture{}); !errors.Is(err, unsupported) {
		t.Errorf("an unknown action gave %v", err)
	}
}

type fromTheFuture struct{}

func (fromTheFuture) ActionName() string { return "from-the-future" }

// buggy has every real agent, and one more whose adapter panics.
type buggy struct {
	agents.All
	adapter.Agent
}

func (b buggy) Named(name string) adapter.Agent {
	if name == "buggy" {
		return b
	}
	return b.All.Named(name)
}

func (buggy) Decode(hookwire.Call) ([]core.Event, error) { panic("a bug") }

func TestAPanicInAnAdapterIsNeutralAndReported(t *testing.T) {
	c := agenttest.StartCore(t, buggy{})
	c.Tell("buggy", "s", "PermissionRequest")
	if problems := c.Hub.Latest().Problems; len(problems) != 1 || !strings.Contains(problems[0].Message.Error(), "a bug") {
		t.Errorf("problems: %+v", problems)
	}
	c.Ask("claude-code", "s", agenttest.Bash("still serving"))
}

func TestASessionIsNamedAfterItsRepositoryWhereverItsCommandsRun(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	c.Write("main/.git/worktrees/w/HEAD", "ref: refs/heads/fix/login\n")
	c.Write("api/.git", "gitdir: ../main/.git/worktrees/w\n")
	c.Write("api/src/file", "")
	c.Tell("claude-code", "s", "UserPromptSubmit", agenttest.Fields{"cwd": c.Path("api/src")})
	c.Ask("claude-code", "s", agenttest.Bash("ls"), agenttest.Fields{"cwd": "/elsewhere"})
	snapshot := c.Hub.Latest()
	s := snapshot.Sessions[0]
	inProject := s.Project == "api" && s.Branch == "fix/login" && s.Cwd == c.Path("api/src")
	if !inProject || snapshot.Requests[0].Cwd != "/elsewhere" {
		t.Errorf("got %+v", snapshot)
	}
}
