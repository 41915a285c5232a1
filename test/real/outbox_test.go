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

func allDelivered(outbox []core.OutboxItem) bool {
	return !slices.ContainsFunc(outbox, func(item core.OutboxItem) bool { return item.State != core.Delivered })
}

// untilDelivered waits until the outbox has count items, all delivered, and the first session is done.
func (w *world) untilDelivered(count int) {
	w.T.Helper()
	w.Until("all is delivered and answered", func(s agenttest.Status) bool {
		return len(s.Outbox) == count && s.Sessions[0].State == "done" && allDelivered(s.Outbox)
	})
}

// holdsOnce checks that the model's conversation contains each text exactly once.
func (w *world) holdsOnce(texts ...string) {
	w.T.Helper()
	for _, text := range texts {
		if n := w.model.CountInConversation(text); n != 1 {
			w.T.Errorf("the model has %q %d times", text, n)
		}
	}
}

func TestAQueuedMessageADroppedFileAndAReplyReachTheModelOnce(t *testing.T) {
	forBoth(t, func(_ *testing.T, w *world, a agent) {
		w.StartSkerry("serve")
		w.Watch()
		w.Write("first.txt", "CONTENT-ONE\n")
		w.Write("second.txt", "CONTENT-TWO\n")
		w.model.On("start work", a.runs("touch started"), says("Started."))
		w.model.On("QUEUED-MESSAGE", says("Took the queued one."))
		w.model.On("LATER-REPLY", says("Took the reply."))
		terminal := a.start(w)
		terminal.Submit("start work")
		request := w.untilAsked("touch started")
		w.Succeed("skerry", "send", request.Session, "--", "QUEUED-MESSAGE <b> & more")
		w.Succeed("skerry", "give", request.Session, "first.txt")
		w.Succeed("skerry", "allow", request.ID)
		terminal.Shows("Took the queued one.")
		w.untilDelivered(2)

		w.Succeed("skerry", "give", request.Session, "second.txt")
		w.Succeed("skerry", "send", request.Session, "--", "!touch ran; LATER-REPLY\nover two lines, for @no")
		terminal.Shows("Took the reply.")
		w.untilDelivered(4)
		w.holdsOnce("QUEUED-MESSAGE", "CONTENT-ONE", "LATER-REPLY", "CONTENT-TWO")
		if w.Has("api/ran") {
			w.T.Error("the message ran as a command")
		}
	})
}

func TestClaudeIsWokenByItsHookWhenItsTerminalHoldsADraft(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	w.model.On("say hello", says("Hello."))
	w.model.On("WAKE-UP", says("Awake."))
	terminal := w.claude()
	terminal.Submit("say hello")
	id := w.UntilStates("done")[0].ID
	terminal.Press("d", "r", "a", "f", "t")
	terminal.Shows("draft")
	w.Write("note.txt", "CONTENT\n")
	w.Succeed("skerry", "give", id, "note.txt")
	w.Succeed("skerry", "send", id, "--", "WAKE-UP")
	terminal.Shows("Awake.")
	w.untilDelivered(2)
	w.holdsOnce("WAKE-UP", "CONTENT")
	if w.model.CountInConversation("draft\"") > 0 || !strings.Contains(terminal.Screen(), "draft") {
		t.Error("the draft was sent, or lost")
	}
	if found := w.Succeed("skerry", "search", "WAKE-UP"); strings.Count(found, "│") != 1 {
		t.Errorf("the log has:\n%s", found)
	}
	terminal.Press("C-u")
	terminal.Submit("/exit")
	agenttest.Eventually(t, "the waiting hook has let it exit", func() bool { return terminal.Screen() == "" })
}

func TestAMessageIsPastedIntoAClaudeThatHasHadNoTurnYet(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	w.model.On("FIRST-WORDS", says("Heard."))
	terminal := w.claude()
	id := w.UntilStates("idle")[0].ID
	w.Succeed("skerry", "send", id, "--", "FIRST-WORDS "+strings.Repeat("and a long line\n", 300))
	terminal.Shows("Heard.")
	w.untilDelivered(1)
	w.holdsOnce("FIRST-WORDS")
}

func TestMoreMessagesThanClaudeTakesInARowAllArrive(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	w.model.On("start work", claudeRuns("touch started"), says("Fine."))
	w.claude().Submit("start work")
	request := w.untilAsked("touch started")
	var messages []string
	for n := range 11 {
		messages = append(messages, fmt.Sprint("MESSAGE-", n, "-END"))
		w.Succeed("skerry", "send", request.Session, "--", messages[n])
	}
	w.Succeed("skerry", "allow", request.ID)
	w.untilDelivered(len(messages))
	w.holdsOnce(messages...)
}

func TestStopEndsATurnAndHoldsWhatWasQueued(t *testing.T) {
	alone := codex
	alone.start = func(w *world) *agenttest.Terminal { return w.codex("api", "--no-daemon") }
	for name, a := range map[string]agent{"claude": claudeCode, "codex under its daemon": codex, "codex alone": alone} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Succeed("skerry", "connect", a.name)
			w.StartSkerry("serve")
			w.model.On("think for ever", reply{Hang: true})
			a.start(w).Submit("think for ever")
			id := w.UntilStates("working")[0].ID
			agenttest.Eventually(
				t,
				"the model is thinking",
				func() bool { return w.model.CountInConversation("think for ever") > 0 },
			)
			w.Succeed("skerry", "send", id, "--", "afterwards")
			w.Succeed("skerry", "stop", id)
			w.Until("it is idle, and the message is held", func(s agenttest.Status) bool {
				return s.Sessions[0].State == "idle" && s.Outbox[0].State == core.Queued && s.Outbox[0].Why != nil
			})
			w.model.On("AFTER-THE-STOP", says("Going on."))
			w.Succeed("skerry", "send", id, "--", "AFTER-THE-STOP")
			agenttest.Eventually(t, "a new message wakes it", func() bool { return w.model.Heard("AFTER-THE-STOP") })
		})
	}
}

func TestOutsideTmuxClaudeStopsAtItsNextTool(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	write := reply{Tool: "Write", Input: fields{"file_path": w.Path("api/second"), "content": "x"}}
	w.model.On("make two files", claudeRuns("touch first"), write, says("Made both."))
	terminal := w.OpenPane("claude", "api", "-u", "TMUX", "-u", "TMUX_PANE", "claude", "--permission-mode", "manual")
	terminal.Shows("❯")
	terminal.Submit("make two files")
	w.Succeed("skerry", "stop", w.untilAsked("touch first").Session)
	w.UntilStates("idle")
	terminal.Shows("The user stopped this turn")
	if w.Has("api/first") || w.Has("api/second") {
		t.Error("a tool ran")
	}
}

func TestStopEndsTheCommandThatCodexIsRunning(t *testing.T) {
	for name, flags := range map[string][]string{"under its daemon": nil, "alone": {"--no-daemon"}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Succeed("skerry", "connect", "codex")
			w.StartSkerry("serve")
			w.Watch()
			const command = "touch started; sleep 654"
			w.model.On("run for ever", codexRuns(command), reply{Hang: true})
			w.codex("api", flags...).Submit("run for ever")
			request := w.untilAsked(command)
			w.Succeed("skerry", "allow", request.ID)
			runs := func() bool { return strings.Contains(w.Succeed("ps", "-eo", "args"), "\nsleep 654") }
			agenttest.Eventually(t, "the command runs", runs)
			w.Succeed("skerry", "stop", request.Session)
			agenttest.Eventually(t, "the command has ended", func() bool { return !runs() })
		})
	}
}
