package service_test

import (
	"strings"
	"testing"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

func TestTheOfferAfterThreeAllowsCountsAcrossWorktrees(t *testing.T) {
	c := agenttest.StartCore(t, agents.All{})
	c.Commit("api", "a.go", "a")
	for _, name := range []string{"one", "two", "three", "four"} {
		c.Git("api", "worktree", "add", "-q", c.Path(name))
	}
	for _, name := range []string{"one", "two", "three"} {
		asking := c.Ask("claude-code", name, agenttest.Bash("make"), agenttest.Fields{"cwd": c.Path(name)})
		agenttest.Must(t, c.Do(core.Allow{Request: asking.Request}))
		asking.WasTold("allow")
	}
	agenttest.Eventually(t, "a rule is offered", func() bool { return len(c.Hub.Latest().Notices) == 1 })
	offered := c.Hub.Latest().Notices[0].Rule
	if offered.Project != c.Path("api") {
		t.Fatalf("the offer is %+v", offered)
	}

	refusal := core.Rule{Effect: core.Denied, Kind: core.CommandRule, Pattern: "make deploy*", Project: c.Path("api")}
	agenttest.Must(t, c.Do(core.ChangeRules{Add: []core.Rule{offered, refusal}}))
	fourth := c.Actor("claude-code", "four", "four")
	if said := fourth.Send("PermissionRequest", agenttest.Bash("make")); !strings.Contains(said, `"allow"`) {
		t.Errorf("for the offered command the hook says %q", said)
	}
	if said := fourth.Send("PreToolUse", agenttest.Bash("make deploy")); !strings.Contains(said, `"deny"`) {
		t.Errorf("for the denied command the hook says %q", said)
	}
}
