//go:build linux

package faults_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

// A contest is one request and all that races to settle it. The model is that one of them wins, and that the hook and the log both say which.
type contest struct {
	name, command string
	racers        []racer

	mu      sync.Mutex
	request string
	winners []core.Verdict
	heard   string
}

type racer struct {
	who   string
	after time.Duration
	does  core.Verdict
}

func TestEachRequestIsSettledOnceAndAllowedOnlyByAPersonOrACoveringRule(t *testing.T) {
	t.Parallel()
	box := agenttest.NewBox(t)
	random := soak.Random(1)
	box.Write(".skerry/config.toml", "wait_seconds = 1\n")
	box.Succeed("skerry", "rule", "add", "allow", "make covered*")
	box.Succeed("skerry", "rule", "add", "deny", "make refused*")
	box.StartSkerry("serve")
	phone, _ := agenttest.NewPhone(t, t.TempDir())
	agenttest.Must(t, core.Do(t.Context(), phone, core.Join{Link: box.Pair("--listen", "127.0.0.1:0").Link}))
	island := box.Dial()
	_, err := island.Watch(t.Context(), core.Person)
	agenttest.Must(t, err)

	var contests []*contest
	for round := range soak.Rounds(3, 60) {
		var all sync.WaitGroup
		for n := range 20 {
			c := &contest{
				name:    fmt.Sprint("s", round, "-", n),
				command: []string{"make a", "make a", "make a", "make covered && touch x", "make covered", "make refused"}[random.IntN(6)],
			}
			moment := []int{0, 980}[random.IntN(2)] // at once, or around the time-out
			for _, who := range []string{"island", "phone", "command line", "terminal"} {
				if random.IntN(3) > 0 {
					c.racers = append(
						c.racers,
						racer{
							who,
							time.Duration(moment+random.IntN(40)) * time.Millisecond,
							[]core.Verdict{core.Allowed, core.Denied, core.Neutral}[random.IntN(3)],
						},
					)
				}
			}
			contests = append(contests, c)
			all.Go(func() { c.run(box, island, phone) })
		}
		all.Wait()
	}

	decisions := map[string]core.Settlement{}
	seen := map[string]int{}
	for _, data := range querySaved(box, "SELECT data FROM decisions") {
		var s core.Settlement
		agenttest.Must(t, json.Unmarshal([]byte(data), &s))
		decisions[s.Request] = s
	}
	for _, c := range contests {
		want := map[string]core.Verdict{"make covered": core.Allowed, "make refused": core.Denied}[c.command]
		settled := decisions[c.request]
		if len(c.winners) > 0 {
			want = c.winners[0]
		}
		heard := map[bool]core.Verdict{true: core.Allowed}[strings.Contains(c.heard, `"allow"`)] + map[bool]core.Verdict{true: core.Denied}[strings.Contains(c.heard, `"deny"`)]
		if len(c.winners) > 1 || heard != want ||
			c.request != "" &&
				(settled.Outcome == core.Open || settled.Outcome == "" || settled.Outcome != core.Elsewhere && settled.Verdict != want) {
			t.Errorf(
				"%q, with %+v, is won by %q; the hook hears %q, and the log has %+v",
				c.command,
				c.racers,
				c.winners,
				c.heard,
				settled,
			)
		}
		seen[fmt.Sprint(settled.Outcome, " ", heard)]++
	}
	t.Log(seen)
	if len(decisions) != len(contests) || len(seen) < 5 || len(box.Status().Requests) > 0 {
		t.Errorf("%d requests have %d decisions", len(contests), len(decisions))
	}
}

func (c *contest) run(box *agenttest.Box, island, phone core.Client) {
	ctx := box.T.Context()
	over := make(chan struct{})
	event := func(name string) string { return agenttest.Event(c.name, name, agenttest.Bash(c.command)) }
	go func() {
		defer close(over)
		reply, err := box.Straight("my-tool", event("PermissionRequest"))
		c.heard = string(reply.Output)
		if err != nil {
			box.T.Error(err)
		}
	}()
	for ended := false; c.request == "" && !ended; {
		s, _ := core.Ask(ctx, island, core.Current{})
		if at := slices.IndexFunc(s.Requests, func(r core.Request) bool { return r.Cwd == "/work/"+c.name }); at >= 0 {
			c.request = s.Requests[at].ID
		}
		select {
		case <-over:
			ended = true
		case <-time.After(10 * time.Millisecond):
		}
	}
	var racing sync.WaitGroup
	for i := 0; c.request != "" && i < len(c.racers); i++ {
		racing.Go(func() {
			r, won := c.racers[i], false
			time.Sleep(r.after)
			switch action := map[core.Verdict]core.Action{core.Allowed: core.Allow{Request: c.request}, core.Denied: core.Deny{Request: c.request}, core.Neutral: core.Dismiss{Item: c.request}}[r.does]; r.who {
			case "terminal":
				_, _ = box.Straight("my-tool", event("PostToolUse"))
			case "command line":
				won = box.Run("skerry", action.ActionName(), c.request).Status == 0
			default:
				won = core.Do(ctx, map[string]core.Client{"island": island, "phone": phone}[r.who], action) == nil
			}
			c.mu.Lock()
			if won {
				c.winners = append(c.winners, r.does)
			}
			c.mu.Unlock()
		})
	}
	racing.Wait()
	<-over
	_, _ = box.Straight("my-tool", agenttest.Event(c.name, "SessionEnd"))
}
