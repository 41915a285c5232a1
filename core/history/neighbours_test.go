package history_test

import (
	"strings"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

func TestAConversationThatCannotBeStoredKeepsNoOtherOut(t *testing.T) {
	box := agenttest.NewBox(t)
	// Go reads this time, but refuses to write it as JSON.
	odd := `{"type":"user","timestamp":"2026-01-01T10:00:00+24:00","message":{"content":"odd"}}`
	box.Write(agenttest.Transcript("odd"), odd+"\n")
	box.Write(agenttest.Transcript("sound"), agenttest.Prompted(time.Now().Add(-time.Hour), "sound"))
	c := box.StartCore(agents.All{})
	agenttest.Eventually(t, "the sound one is found", func() bool {
		hits := agenttest.Query(c, core.Search{Text: "sound", Limit: 1})
		return len(hits) == 1 && strings.Contains(hits[0].Excerpt, "sound")
	})
}
