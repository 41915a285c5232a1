package codex_test

import (
	"os"
	"testing"
	"time"

	"skerry/agents/codex"
	"skerry/core"
	"skerry/test/agenttest"
)

func TestAConversationMayBeHiddenForAMinuteAfterANewerOneOpens(t *testing.T) {
	box := agenttest.NewBox(t)
	now := time.Now()
	facts := core.Facts{NativeID: "own", Transcript: box.Path("sessions/y/m/d/own.jsonl")}
	session := core.Session{HeardAt: now, Facts: facts}
	lock := func(name string, age time.Duration) {
		path := "thread-writer-locks/" + name + ".lock"
		box.Write(path, "")
		agenttest.Must(t, os.Chtimes(box.Path(path), now.Add(-age), now.Add(-age)))
	}
	lock("own", time.Hour)
	for age, want := range map[time.Duration]bool{
		2 * time.Hour: false, 10 * time.Minute: false, 30 * time.Second: true, -5 * time.Second: true,
	} {
		lock("other", age)
		if got := codex.MayBeHidden(session); got != want {
			t.Errorf("with another opened %v before its last event, it may be hidden: %v", age, got)
		}
	}
}
