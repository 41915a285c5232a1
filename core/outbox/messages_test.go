package outbox_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/core/store"
	"skerry/test/agenttest"
)

// age restarts the core as if its items were older.
func (s *scene) age(by time.Duration) {
	items := s.items()
	s.Quit()
	for i := range items {
		items[i].At = items[i].At.Add(-by)
		if !items[i].SentAt.IsZero() {
			items[i].SentAt = items[i].SentAt.Add(-by)
		}
	}
	db, err := store.Open(s.Path(".skerry/skerry.db"))
	agenttest.Must(s.T, err)
	agenttest.Must(s.T, errors.Join(db.SaveOutboxItems(items...), db.Close()))
	s.Core = s.StartCore(agents.All{})
}

func TestASenderIsWarnedOfAMessageThatLeavesNoTrace(t *testing.T) {
	t.Parallel()
	s := working(t, "claude-code")
	s.tell("lost on its way")
	s.agent.Finish("Done.")
	s.age(time.Minute)
	agenttest.Eventually(t, "the inbox has a warning", func() bool { return len(s.Session("s").Notes) == 1 })
	s.says(s.Session("s").Notes[0].Text, "may not have arrived")
	s.says(s.items()[0].Why, "no sign of the message")
}

func TestAMessageThatWaitedForDaysIsStillListedWhenItFails(t *testing.T) {
	s := working(t, "claude-code")
	s.tell("old")
	s.age(72 * time.Hour)
	s.agent.Send("SessionEnd")
	s.untilStates("undelivered")
	s.age(0)
	s.agent.Prompt("Resumed")
	s.tell("new")
	s.untilStates("undelivered queued")
}

func TestOnlyAllOfAMessageConfirmsIt(t *testing.T) {
	s := working(t, "claude-code")
	text := agenttest.Log(2000)
	agenttest.Must(t, s.Do(core.SendMessage{Session: s.id, Text: text}))
	s.agent.Finish("Done.")
	s.Cleaner.Outbox.Received(s.id, text[:1000], time.Now())
	s.untilStates("unconfirmed")
	s.Cleaner.Outbox.Received(s.id, text, time.Now())
	s.untilStates("delivered")

	s.tell("ok")
	s.agent.Finish("Done.")
	s.Cleaner.Outbox.Received(s.id, "hook.end", time.Now())
	s.untilStates("delivered unconfirmed")
	s.Cleaner.Outbox.Received(s.id, "They said:\nok", time.Now())
	s.untilStates("delivered delivered")
}

func TestALongMessageGoesAsAFileThatLeavesWithIt(t *testing.T) {
	s := working(t, "claude-code")
	text := agenttest.Log(20000)
	agenttest.Must(t, s.Do(core.SendMessage{Session: s.id, ID: "../../outside", Text: text}))
	out := s.agent.Finish("Done.")
	item := s.items()[0]
	if content, _ := os.ReadFile(item.Path); string(content) != text || !strings.Contains(out, item.Path) {
		t.Errorf("the agent got %.300s, and the file has %d bytes", out, len(content))
	}
	s.says(item.Path, s.Path(".skerry/uploads"))
	agenttest.Must(t, s.Do(core.Withdraw{Item: item.ID, Sent: true}))
	if _, err := os.Stat(item.Path); err == nil {
		t.Error("its file is left")
	}
}

func TestACommandIsRefusedWhereItCannotBeTyped(t *testing.T) {
	s := working(t, "claude-code")
	for _, command := range []string{"clear", "!make", "/clear\n/exit", "/clear\x1b", "/"} {
		s.says(s.Do(core.RunCommand{Session: s.id, Command: command}), "one line that begins with /")
	}
	s.says(s.Do(core.RunCommand{Session: s.id, Command: "/clear"}), "not running in tmux")
	s.agent.Send("SessionStart", fields{"session_id": "second"})
	runner := core.Runner{ID: s.Session("s").Runner.ID, Recognised: true, TmuxPane: "%1"}
	for _, id := range []string{s.id, s.Session("second").ID} {
		_, err := s.Hub.Report(core.Event{Kind: core.Alive, Session: id, At: time.Now(), Facts: core.Facts{Runner: runner}})
		agenttest.Must(t, err)
	}
	s.says(s.Do(core.RunCommand{Session: s.id, Command: "/clear"}), "takes no commands")
	s = working(t, "my-tool")
	s.says(s.Do(core.RunCommand{Session: s.id, Command: "/clear"}), "takes no commands")
}

func TestAFileThatAnAgentWouldChangeIsQuotedWithAWarning(t *testing.T) {
	s := working(t, "qwen-code")
	s.Write("page.html", "<b>bold</b>")
	s.Write("plain.txt", "plain words")
	agenttest.Must(t, s.Do(core.SendFiles{Session: s.id, Paths: []string{s.Path("page.html"), s.Path("plain.txt")}}))
	out := s.agent.Prompt("Next")
	if strings.Count(out, "may have been escaped") != 1 || !strings.Contains(out, "plain words") {
		t.Errorf("the turn got %s", out)
	}
}
