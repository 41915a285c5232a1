package gemini_test

import (
	"strings"
	"testing"

	"skerry/agents/gemini"
	"skerry/test/agenttest"
)

func TestRecordedRuns(t *testing.T) {
	for name, want := range map[string]string{
		"session": "idle working " + strings.Repeat("waiting working ", 6) +
			"done working done working ended idle ended",
		"denied":         "working done",
		"parallel-calls": "working waiting working done",
		"subagent":       "working done",
		"api-error":      "working idle", // only the transcript reports the failure
	} {
		after := agenttest.NewReplay(t, gemini.New()).Recording("testdata/" + name + ".jsonl")
		if have := agenttest.States(after); have != want {
			t.Errorf("%s goes through %q", name, have)
		}
	}
}
