//go:build unix

package intake

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/process"
)

// A standIn is an agent whose process is the test itself, and whose records are a list.
type standIn struct {
	adapter.Agent
	records []core.Event
}

func (standIn) SpawnsOnYes() {}

func (s standIn) Follow(core.Session) adapter.Poll {
	return func(time.Time) []core.Event { return s.records }
}

// thisProgram returns a working session whose runner is the test's own process.
func thisProgram(t *testing.T) core.Session {
	id, err := process.Identify(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	runner := core.Runner{ID: id, Recognised: true}
	return core.Session{HasReported: true, State: core.Working, Facts: core.Facts{Runner: runner}}
}

func startChild(t *testing.T) (end func()) {
	child := exec.Command("sleep", "600")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	end = func() {
		_ = child.Process.Kill()
		_ = child.Wait()
	}
	t.Cleanup(end)
	return end
}

func TestATentativeEndStandsOnceTheHooksProcessesHaveEnded(t *testing.T) {
	session := thisProgram(t)
	session.EndingAt = time.Now()
	endHook := startChild(t)
	var e tentativeEnd
	overAfter := func(wait time.Duration) bool { return e.hooksOver(standIn{}, session, session.EndingAt.Add(wait)) }
	if overAfter(time.Minute) || overAfter(2*time.Minute) {
		t.Error("it stands while a hook runs")
	}
	endHook()
	if overAfter(2*time.Minute + goesOnWithin/2) {
		t.Error("it stands before the agent could go on")
	}
	if !overAfter(2*time.Minute + goesOnWithin) {
		t.Error("it does not stand with no hook running")
	}
}

func TestACommandThatStartsAfterADialogOpensIsAYes(t *testing.T) {
	session := thisProgram(t)
	session.ChangedAt = time.Now().Add(-time.Minute)
	if answeredInTerminal(standIn{}, session, time.Now()) {
		t.Error("it counts as answered with no command running")
	}
	startChild(t)
	deadline := time.Now().Add(time.Minute)
	for !answeredInTerminal(standIn{}, session, time.Now()) {
		if time.Now().After(deadline) {
			t.Fatal("a running command does not count")
		}
		time.Sleep(25 * time.Millisecond)
	}
	session.ChangedAt = time.Now()
	if answeredInTerminal(standIn{}, session, time.Now()) {
		t.Error("a command from before the dialog counts")
	}
}

func TestARecordFromBeforeTheClockWasSetBackEndsNoTurn(t *testing.T) {
	now := time.Now()
	agent := standIn{records: []core.Event{
		{Kind: core.Interrupted, At: now.Add(time.Hour)},
		{Kind: core.Replied, At: now},
	}}
	var records tracker
	if news := records.read(agent, thisProgram(t), now); len(news) != 1 || news[0].Kind != core.Replied {
		t.Errorf("its records give %+v", news)
	}
}
