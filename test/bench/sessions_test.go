//go:build linux

package bench_test

import (
	"fmt"
	"testing"
	"time"

	"skerry/test/agenttest"
)

// BenchmarkNewSessionAmongMany measures the CPU that one more session takes, in a project that has had 200 and 2,000.
func BenchmarkNewSessionAmongMany(b *testing.B) {
	const sample = 200
	box := agenttest.NewBox(b)
	makeProject(box, "api")
	skerry := box.StartSkerry("serve")
	started := 0
	// Every second session ends. Of the others, half stay in their turn.
	start := func() {
		started++
		id := fmt.Sprint("s", started)
		events := []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"}
		eventsSent := []int{6, 5, 6, 4}
		events = events[:eventsSent[started%len(eventsSent)]]
		facts := agenttest.Fields{
			"cwd": box.Path("api"), "prompt": "Fix " + id, "tool_use_id": id,
			"transcript_path": box.Path(agenttest.Transcript(id)),
		}
		for _, event := range events {
			_, err := box.CallDirectly("claude-code", agenttest.Event(id, event, agenttest.Bash("make"), facts))
			agenttest.Must(b, err)
		}
	}
	for _, before := range []int{200, 2000} {
		for started < before {
			start()
		}
		used := cpuTime(b, skerry)
		for range sample {
			start()
		}
		each := (cpuTime(b, skerry) - used) / sample
		b.ReportMetric(float64(each)/float64(time.Millisecond), fmt.Sprintf("cpu-ms/session-after-%d", before))
	}
}
