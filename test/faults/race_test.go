//go:build linux

package faults_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

// A contest is one request, and the racers who try to settle it.
// At most one racer may win, and both the hook and the log have to agree with the winner.
type contest struct {
	name, command string
	racers        []racer

	mu         sync.Mutex
	request    string // the request's id, or "" if it was never seen open
	winners    []core.Verdict
	hookOutput string
}

// A racer tries to settle a request with a verdict, after a delay.
type racer struct {
	who     string
	delay   time.Duration
	verdict core.Verdict
}

func newContest(name string, random *rand.Rand) *contest {
	command := pick(random, "make a", "make a", "make a", "make covered && touch x", "make covered", "make refused")
	c := &contest{name: name, command: command}
	startMs := pick(random, 0, 980) // at once, or around the time-out
	for _, who := range []string{"island", "phone", "command line", "terminal"} {
		if random.IntN(3) > 0 {
			delay := time.Duration(startMs+random.IntN(40)) * time.Millisecond
			verdict := pick(random, core.Allowed, core.Denied, core.Neutral)
			c.racers = append(c.racers, racer{who: who, delay: delay, verdict: verdict})
		}
	}
	return c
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
			c := newContest(fmt.Sprint("s", round, "-", n), random)
			contests = append(contests, c)
			all.Go(func() { c.run(box, island, phone) })
		}
		all.Wait()
	}

	decisions := map[string]core.Settlement{}
	seen := map[string]int{} // how often each pair of an outcome and a hook's verdict has occurred
	for _, data := range querySaved(box, "SELECT data FROM decisions") {
		var s core.Settlement
		agenttest.Must(t, json.Unmarshal([]byte(data), &s))
		decisions[s.Request] = s
	}
	for _, c := range contests {
		settled := decisions[c.request]
		c.check(t, settled)
		seen[fmt.Sprint(settled.Outcome, " ", c.hookVerdict())]++
	}
	t.Log(seen)
	if len(decisions) != len(contests) || len(seen) < 5 || len(box.Status().Requests) > 0 {
		t.Errorf("%d requests have %d decisions", len(contests), len(decisions))
	}
}

// check compares the winners, the hook's output and the settlement in the log.
func (c *contest) check(t *testing.T, settled core.Settlement) {
	t.Helper()
	var want core.Verdict
	switch {
	case len(c.winners) > 0:
		want = c.winners[0]
	case c.command == "make covered":
		want = core.Allowed
	case c.command == "make refused":
		want = core.Denied
	}
	stillOpen := settled.Outcome == core.OutcomeOpen || settled.Outcome == ""
	wrongVerdict := settled.Outcome != core.AnsweredElsewhere && settled.Verdict != want
	logIsWrong := c.request != "" && (stillOpen || wrongVerdict)
	if len(c.winners) > 1 || c.hookVerdict() != want || logIsWrong {
		t.Errorf("%q, with %+v, is won by %q; the hook hears %q, and the log has %+v",
			c.command, c.racers, c.winners, c.hookOutput, settled)
	}
}

// hookVerdict returns the verdict in the hook's output. An output with both gives a value that matches no verdict.
func (c *contest) hookVerdict() (verdict core.Verdict) {
	if strings.Contains(c.hookOutput, `"allow"`) {
		verdict += core.Allowed
	}
	if strings.Contains(c.hookOutput, `"deny"`) {
		verdict += core.Denied
	}
	return verdict
}

func (c *contest) event(name string) string {
	return agenttest.Event(c.name, name, agenttest.Bash(c.command))
}

// run raises the request, lets the racers go once it is open, and ends the session after the hook has its answer.
func (c *contest) run(box *agenttest.Box, island, phone core.Client) {
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		reply, err := box.CallDirectly("my-tool", c.event("PermissionRequest"))
		c.hookOutput = string(reply.Output)
		if err != nil {
			box.T.Error(err)
		}
	}()
	c.awaitRequest(box, island, answered)
	if c.request != "" {
		var racing sync.WaitGroup
		for _, r := range c.racers {
			racing.Go(func() {
				time.Sleep(r.delay)
				if c.try(r, box, island, phone) {
					c.mu.Lock()
					defer c.mu.Unlock()
					c.winners = append(c.winners, r.verdict)
				}
			})
		}
		racing.Wait()
	}
	<-answered
	_, _ = box.CallDirectly("my-tool", agenttest.Event(c.name, "SessionEnd"))
}

// awaitRequest sets c.request once the request is open. It gives up when the hook has been answered.
func (c *contest) awaitRequest(box *agenttest.Box, client core.Client, answered <-chan struct{}) {
	for c.request == "" {
		snapshot, _ := core.Ask(box.T.Context(), client, core.CurrentSnapshot{})
		for _, request := range snapshot.Requests {
			if request.Cwd == "/work/"+c.name {
				c.request = request.ID
				break
			}
		}
		select {
		case <-answered:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// try makes a racer's move, and reports whether Skerry accepted it as the verdict.
func (c *contest) try(r racer, box *agenttest.Box, island, phone core.Client) (won bool) {
	var action core.Action
	switch r.verdict {
	case core.Allowed:
		action = core.Allow{Request: c.request}
	case core.Denied:
		action = core.Deny{Request: c.request}
	default:
		action = core.Dismiss{Item: c.request}
	}
	switch r.who {
	case "terminal": // the user answers the agent's own dialog, so Skerry only hears that the tool has run
		_, _ = box.CallDirectly("my-tool", c.event("PostToolUse"))
		return false
	case "command line":
		return box.Run("skerry", action.ActionName(), c.request).Status == 0
	case "phone":
		return core.Do(box.T.Context(), phone, action) == nil
	default:
		return core.Do(box.T.Context(), island, action) == nil
	}
}
