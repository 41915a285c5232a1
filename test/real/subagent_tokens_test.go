//go:build agents

package real_test

import (
	"testing"
	"time"

	"skerry/test/agenttest"
)

func answersAfter(pause time.Duration) reply {
	return reply{Text: "Done.", Input: func(string) any {
		time.Sleep(pause)
		return nil
	}}
}

func TestCodexsTokensIncludeItsSubagents(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", "codex")
	w.StartSkerry("serve")
	spawn := reply{
		Tool:      "spawn_agent",
		Namespace: "multi_agent_v1",
		Input:     fields{"message": "child work", "fork_context": true},
	}
	w.model.On("delegate it", spawn, answersAfter(3*time.Second))
	// The child answers late, because a response in its first second would be taken for its parent's.
	w.model.On("child work", answersAfter(1200*time.Millisecond))
	w.codex("api", "--no-daemon").Submit("delegate it")
	w.UntilStates("done")
	// The parent responds a third time if it hears of the child's end during its turn.
	w.Until("the parent's responses and the child's one are counted", func(s agenttest.Status) bool {
		responses := w.model.Responses()
		return responses >= 3 && int(s.Sessions[0].Usage.Input) == responses*agenttest.InputTokens
	})
}
