//go:build agents

package real_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"skerry/core"
	"skerry/core/remote/socket"
	"skerry/platform/process"
	"skerry/test/agenttest"
)

// onlySession returns the first session of the current snapshot, for tests that have only one.
func (w *world) onlySession() core.Session {
	client, err := socket.Dial(w.Path(".skerry/skerry.sock"))
	agenttest.Must(w.T, err)
	defer client.Close()
	snapshot, err := core.Ask(w.T.Context(), client, core.CurrentSnapshot{})
	agenttest.Must(w.T, err)
	return snapshot.Sessions[0]
}

func (w *world) untilStreamed(text string) {
	w.T.Helper()
	agenttest.Eventually(w.T, text+" is streamed", func() bool {
		return strings.Contains(w.onlySession().Streaming.Text, text)
	})
}

func codexAsks(question string) reply {
	options := []fields{{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cool"}}
	asked := fields{"id": "colour", "header": "Colour", "question": question, "options": options}
	return reply{Tool: "request_user_input", Input: fields{"questions": []fields{asked}}}
}

func TestStructuredCodexAsksEditsIsSteeredAndIsInterrupted(t *testing.T) {
	for _, hooks := range []bool{false, true} {
		t.Run(fmt.Sprint("hooks ", hooks), func(t *testing.T) { driveStructuredCodex(t, hooks) })
	}
}

func driveStructuredCodex(t *testing.T, hooks bool) {
	w := newWorld(t)
	if hooks {
		w.Succeed("skerry", "connect", "codex")
		w.codex("api", "--no-daemon").Close()
	}
	w.StartSkerry("serve")
	held := make(chan struct{})
	const build = "echo started; sleep 1; echo going; sleep 1; echo one > built.txt"
	heldReply := reply{Text: "Half a **reply**", Held: held}
	w.model.On("build it", codexRuns(build), codexRuns("touch refused.txt"), addHelloPatch, heldReply)
	w.model.On("also this", says("Steered."))
	w.model.On("think hard", reply{Hang: true})
	id := w.Launch("codex", "--in", "api", "--", "build it")

	first := w.untilAsked(build)
	if result := w.Run("skerry", "dismiss", first.ID); result.Status == 0 {
		t.Error("a request with nowhere else to go was dismissed")
	}
	w.Succeed("skerry", "allow", first.ID)
	w.untilStreamed("going")
	w.Succeed("skerry", "deny", w.untilAsked("touch refused.txt").ID, "--reason", "not that one")
	patch := w.untilAsked("")
	if patch.Text != "Create "+w.Path("api/hello.txt")+"\n@@ -0,0 +1 @@\n+hello" {
		t.Errorf("the request shows %q", patch.Text)
	}
	w.Succeed("skerry", "allow", patch.ID)
	w.untilStreamed("Half a **reply**")
	changes := w.Succeed("skerry", "changes", id)
	listsBoth := strings.Contains(changes, "built.txt") && strings.Contains(changes, "hello.txt")
	if !listsBoth || strings.Contains(changes, "may") {
		t.Errorf("its changes are:\n%s", changes)
	}
	w.Succeed("skerry", "send", id, "--steer", "--", "also this")
	close(held)
	if row := w.untilResult("Steered."); row.ID != id || w.Has("api/refused.txt") || !w.model.Heard("not that one") {
		t.Errorf("the row is %+v", row)
	}
	w.Until("usage has come", func(s agenttest.Status) bool {
		return s.Sessions[0].Usage.Output > 0 && len(s.Limits) == 2
	})

	w.Succeed("skerry", "send", id, "--", "think hard")
	agenttest.Eventually(t, "it thinks", func() bool { return w.model.Heard("think hard") })
	w.Succeed("skerry", "stop", id)
	w.UntilStates("idle")
	if found := w.Succeed("skerry", "search", "--json", "Steered"); strings.Count(found, `"seq"`) != 1 {
		t.Errorf("the reply is logged as %s", found)
	}
	viewer := w.OpenPane("viewer", "", "skerry", "attach", id)
	viewer.Shows("Steered.")
	viewer.Close()
	w.Succeed("skerry", "end", id)
	w.Succeed("skerry", "resume", id)
	w.model.On("once more", says("Resumed."))
	w.Succeed("skerry", "send", id, "--", "once more")
	w.untilResult("Resumed.")
	if w.model.CountInConversation("build it") != 1 {
		t.Error("it is another conversation")
	}
}

func TestStructuredCodexAsksAQuestionAndOffersItsPlan(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", "codex", "--questions")
	skerry := w.StartSkerry("serve")
	w.model.On("plan it", codexAsks("Which colour?"), says("<proposed_plan>\nPaint it blue.\n</proposed_plan>"))
	askUser := reply{Tool: "ask_user", Namespace: "mcp__skerry", Input: fields{"question": "Gloss?"}}
	w.model.On("Implement the plan.", askUser, says("Painted."))
	w.Launch("codex", "--in", "api", "--mode", "plan", "--", "plan it")
	w.Succeed("skerry", "answer", w.UntilRequests(1)[0].ID, "Blue")
	plan := w.untilPlan()
	if !strings.Contains(w.model.LastToolResult(), "Blue") || !strings.Contains(plan.Text, "Paint it blue.") {
		t.Errorf("the answer was %s, and the plan is %q", w.model.LastToolResult(), plan.Text)
	}
	skerry.Stop(syscall.SIGKILL)
	w.StartSkerry("serve")
	w.Succeed("skerry", "allow", w.UntilRequests(1)[0].ID)
	w.Succeed("skerry", "answer", w.untilQuestion("Gloss?").ID, "Yes")
	w.untilResult("Painted.")
}

func TestAStructuredTurnOutlivesSkerryButNotItsServer(t *testing.T) {
	w := newWorld(t)
	skerry := w.StartSkerry("serve")
	held := make(chan struct{})
	w.model.On("add a file", addHelloPatch, reply{Text: "Added.", Held: held})
	w.model.On("think hard", codexRuns("sleep 600 & wait"))
	id := w.Launch("codex", "--in", "api")
	restart := func(meanwhile func()) {
		skerry.Stop(syscall.SIGKILL)
		meanwhile()
		skerry = w.StartSkerry("serve")
	}
	restart(func() {})
	w.Succeed("skerry", "send", id, "--", "add a file")
	w.UntilRequests(1)
	restart(func() {})
	again := w.UntilRequests(1)[0]
	if !strings.HasSuffix(again.Text, "hello.txt\n+hello") {
		t.Errorf("asked again, it shows %q", again.Text)
	}
	w.Succeed("skerry", "allow", again.ID)
	w.untilStreamed("Added.")
	transcript := strings.TrimPrefix(w.onlySession().Transcript, w.Home)
	restart(func() {
		close(held)
		agenttest.Eventually(t, "the turn is over", func() bool {
			return strings.Contains(w.Read(transcript), "task_complete")
		})
	})
	if row := w.untilResult("Added."); row.ID != id || w.Read("api/hello.txt") != "hello\n" {
		t.Errorf("the row is %+v", row)
	}

	w.Succeed("skerry", "send", id, "--", "think hard")
	w.Succeed("skerry", "allow", w.untilAsked("sleep 600 & wait").ID)
	w.Succeed("sleep", "2")
	family := process.Family(w.onlySession().Runner.ID)
	server := w.onlySession().Runner.PID
	// With some versions of Node, the runner is a wrapper and the server is its child.
	if lineage, _ := process.Lineage(server); !lineage[0].Named("codex") {
		server = process.Children(server)[0].PID
	}
	agenttest.Must(t, syscall.Kill(server, syscall.SIGKILL))
	w.Until("it says what happened", func(s agenttest.Status) bool {
		session := s.Sessions[0]
		hasNote := len(session.Notes) == 1 && strings.Contains(session.Notes[0].Text, "Codex was killed")
		return session.State == "ended" && hasNote && len(s.Lost) == 1
	})
	for _, p := range family {
		if !p.Ended() {
			t.Errorf("process %d still runs", p.PID)
		}
	}
}

func TestUnderItsDaemonCodexAndSkerryBothAskAndTheFirstAnswerWins(t *testing.T) {
	w := connectedCodex(t)
	w.StartSkerry("serve")
	w.model.On("make two files", codexRuns("touch first.txt"), codexRuns("touch second.txt"), says("Made both."))
	terminal := w.codex("api")
	terminal.Submit("make two files")
	first := w.untilAsked("touch first.txt")
	terminal.Shows(codex.dialog)
	w.Succeed("skerry", "allow", first.ID)
	second := w.untilAsked("touch second.txt")
	terminal.Shows("$ touch second.txt")
	terminal.Press("Enter")
	w.untilResult("Made both.")
	late := w.Run("skerry", "deny", second.ID)
	madeBoth := w.Has("api/first.txt") && w.Has("api/second.txt")
	if late.Status == 0 || first.Deadline != "" || !madeBoth {
		t.Errorf("the late answer gave %+v", late)
	}
}

func TestStoppingAStructuredTurnStopsItsSubagents(t *testing.T) {
	w := newWorld(t)
	w.StartSkerry("serve")
	spawn := reply{Tool: "spawn_agent", Namespace: "multi_agent_v1", Input: fields{"message": "child work"}}
	w.model.On("delegate it", spawn, reply{Hang: true})
	w.model.On("child work", reply{Hang: true})
	id := w.Launch("codex", "--in", "api", "--", "delegate it")
	w.Until("a subagent works", func(s agenttest.Status) bool { return s.Sessions[0].Subagents == 1 })
	agenttest.Eventually(t, "both wait for the model", func() bool { return w.model.Hanging() == 2 })
	w.Succeed("skerry", "stop", id)
	agenttest.Eventually(t, "both have given up", func() bool { return w.model.Hanging() == 0 })
}
