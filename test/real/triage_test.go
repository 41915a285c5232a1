//go:build agents

package real_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

func TestTwentySessionsAreClearedWithoutTheMouse(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect")
	w.Succeed("skerry", "config", "set", "wait_seconds", "600")
	desktop := w.atDesk()
	w.model.On("make one file", claudeRuns("touch one.txt"), says("Claude made it."))
	w.model.On("make another file", codexRuns("touch another.txt"), says("Codex made it."))
	w.claude().Submit("make one file")
	w.UntilRequests(1)
	w.codex("web").Submit("make another file")
	w.UntilRequests(2)
	question, risky := startEighteenSessions(w)
	w.Succeed("skerry")
	agenttest.Eventually(t, "the window has the keyboard", func() bool { return desktop.Focused() == "Skerry" })
	desktop.Island(340)

	// A card ignores keys for a moment after it has appeared. Once it is answered, a key does nothing.
	pressUntil := func(key string, requestsLeft int) {
		t.Helper()
		agenttest.Eventually(t, fmt.Sprint(requestsLeft, " requests are left"), func() bool {
			w.Succeed("xdotool", "sleep", "0.6", "key", key, "sleep", "0.2")
			return len(w.Status().Requests) == requestsLeft
		})
	}
	pressUntil("n", 3)
	risky.WasTold("deny") // it asked last, and comes first
	w.Succeed("xdotool", "key", "space")
	pressUntil("y", 2)
	agenttest.Eventually(t, "Claude Code ran its command", func() bool { return w.Has("api/one.txt") })
	w.Succeed("xdotool", "key", "space")
	pressUntil("y", 1)
	agenttest.Eventually(t, "Codex ran its command", func() bool { return w.Has("web/another.txt") })
	w.Succeed("xdotool", "key", "space", "sleep", "1", "key", "2")
	pressUntil("Return", 0)
	question.WasTold("allow")
	if told := question.Output(); !strings.Contains(told, `"Which database?":"SQLite"`) {
		t.Errorf("the question got %s", told)
	}

	client := w.Dial()
	snapshot := func() core.Snapshot {
		latest, err := core.Ask(t.Context(), client, core.CurrentSnapshot{})
		agenttest.Must(t, err)
		return latest
	}
	for _, result := range []string{"Claude made it.", "Codex made it."} {
		w.Until(result, func(s agenttest.Status) bool {
			return slices.ContainsFunc(s.Sessions, func(s agenttest.Session) bool { return s.Result == result })
		})
	}
	w.Succeed("xdotool", "key", "ctrl+g")
	agenttest.Eventually(t, "every result is read", func() bool {
		w.Succeed("xdotool", "key", "space", "sleep", "0.1")
		latest := snapshot()
		return len(latest.Inbox()) == 0
	})
	w.Succeed("xdotool", "sleep", "0.5", "key", "ctrl+a", "e")
	agenttest.Eventually(t, "all twenty are archived", func() bool {
		sessions := snapshot().Sessions
		return len(sessions) == 20 && !slices.ContainsFunc(sessions, func(s core.Session) bool { return !s.Archived })
	})
}

// startEighteenSessions has one session ask a question, one ask for a force push, one fail, nine finish and six work.
func startEighteenSessions(w *world) (question, risky *agenttest.Process) {
	event := func(n int, name string, more ...fields) string {
		return agenttest.Event(fmt.Sprint("scripted", n), name, more...)
	}
	for n := range 18 {
		w.Tell("claude-code", event(n, "UserPromptSubmit", fields{"prompt": fmt.Sprint("Task ", n)}))
	}
	w.Tell("claude-code", event(2, "StopFailure", fields{"error": "server_error"}))
	for n := 3; n < 12; n++ {
		w.Tell("claude-code", event(n, "Stop", fields{"last_assistant_message": "Finished."}))
	}
	options := []fields{{"label": "Postgres"}, {"label": "SQLite"}}
	input := fields{"questions": []fields{{"question": "Which database?", "options": options}}}
	asks := fields{"tool_name": "AskUserQuestion", "tool_input": input}
	question = w.Hook("claude-code", event(0, "PermissionRequest", asks))
	w.UntilRequests(3)
	risky = w.Hook("claude-code", event(1, "PermissionRequest", agenttest.Bash("git push --force origin main")))
	w.UntilRequests(4)
	return question, risky
}
