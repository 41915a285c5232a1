package service_test

import (
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

// A test cannot set the machine's clock, so its events bear the times that another clock would have given them.
func TestAfterTheClockJumpsASessionKeepsItsOrderAndItsStatus(t *testing.T) {
	for _, jump := range []time.Duration{time.Hour, 400 * 24 * time.Hour, -time.Minute, -11 * time.Hour} {
		c := agenttest.StartCore(t, agents.All{})
		c.Tell("claude-code", "api", "SessionStart")
		id := c.Session("api").ID
		_, err := c.Hub.Report(core.Event{Kind: core.Prompted, Session: id, At: time.Now().Round(0).Add(jump), Text: "first"})
		agenttest.Must(t, err)
		c.Tell("claude-code", "api", "Stop", agenttest.Fields{"last_assistant_message": "second"})
		c.Tell("claude-code", "api", "UserPromptSubmit", agenttest.Fields{"prompt": "third"})
		c.Quit()

		c = c.StartCore(agents.All{})
		hook := c.Ask("claude-code", "api", agenttest.Bash("make"))
		agenttest.Must(t, c.Do(core.Allow{Request: c.Hub.Latest().Requests[0].ID}))
		hook.WasTold("allow")
		texts := ""
		for _, e := range agenttest.Query(c, core.Timeline{Session: id, Limit: 20}).Entries {
			if e.Kind == core.Prompted || e.Kind == core.Replied {
				texts += e.Text + " "
			}
		}
		if s := c.Session("api"); texts != "first second third " || s.State != core.Working || s.HeardAt.After(time.Now()) {
			t.Errorf("after %v the timeline has %q, and the session is %s, heard at %v", jump, texts, s.State, s.HeardAt)
		}
	}
}
