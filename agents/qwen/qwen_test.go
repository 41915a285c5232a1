package qwen_test

import (
	"strings"
	"testing"

	"skerry/agents/qwen"
	"skerry/test/agenttest"
)

func TestRecordedRuns(t *testing.T) {
	for name, want := range map[string]string{
		"session": "idle working " + strings.Repeat("waiting working ", 5) +
			"done working done working done ended idle ended",
		"denied":               "working waiting done",
		"api-error":            "working idle failed",
		"esc-during-command":   "working idle",
		"answered-in-terminal": "working waiting working done",
		"plan-mode":            "idle working waiting idle ended",
		"resume-and-subagent":  "idle working waiting working done",
	} {
		after := agenttest.NewReplay(t, qwen.New()).Recording("testdata/" + name + ".jsonl")
		if have := agenttest.States(after); have != want {
			t.Errorf("%s goes through %q", name, have)
		}
	}
}
