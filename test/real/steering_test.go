//go:build agents

package real_test

import (
	"strings"
	"testing"

	"skerry/test/agenttest"
)

// untilSessionResult waits until one of several sessions is done with this result, and returns it.
func (w *world) untilSessionResult(id, result string) (row agenttest.Session) {
	w.T.Helper()
	w.Until(id+" is done with "+result, func(s agenttest.Status) bool {
		for _, row = range s.Sessions {
			if row.ID == id {
				return row.State == "done" && row.Result == result
			}
		}
		return false
	})
	return row
}

// switchTo tries until the agent's own records say that it is at rest, which they do a little after its hooks.
func (w *world) switchTo(id string, flags ...string) {
	w.T.Helper()
	agenttest.Eventually(w.T, "the session is switched", func() bool {
		return w.Run("skerry", append([]string{"switch", id}, flags...)...).Status == 0
	})
}

func TestClaudeGoesOnFromAPlanInTheChosenModeAndIsSwitchedForThatSessionOnly(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	writes := reply{Tool: "Write", Input: fields{"file_path": w.Path("api/trip.txt"), "content": "Row."}}
	w.model.On("plan it", w.claudeWritesPlan(), reply{Tool: "ExitPlanMode", Input: fields{}}, writes, says("Written."))
	id := w.Launch("claude-code", "--in", "api", "--mode", "plan", "--", "plan it")
	w.Succeed("skerry", "allow", w.untilPlan().ID, "--mode", "acceptEdits")
	if row := w.untilResult("Written."); row.Mode != "acceptEdits" || !w.Has("api/trip.txt") {
		t.Fatalf("after the plan it is %+v", row)
	}

	settings := w.Read(".claude/settings.json")
	if got := w.Run("skerry", "switch", id, "--mode", "bypassPermissions", "--yes"); got.Status == 0 {
		t.Error("it stopped asking, though it was not started with leave to")
	}
	w.switchTo(id, "--model", "sonnet")
	w.Succeed("skerry", "switch", id, "--model", "opus") // the menu has to go round for this one
	w.Succeed("skerry", "switch", id, "--model", "haiku", "--mode", "default")
	w.Succeed("skerry", "search", "Written") // this reads the transcript, whose last reply is from the old model
	if row := w.onlySession(); row.Mode != "default" || !strings.Contains(row.Model, "haiku") {
		t.Errorf("switched, it is in %s with %s", row.Mode, row.Model)
	}
	w.model.Forget()
	w.model.On("once more", claudeRuns("touch asked.txt"))
	w.Succeed("skerry", "send", id, "--", "once more")
	w.untilAsked("touch asked.txt")
	if !w.model.Heard(`"model":"claude-haiku`) || w.model.Heard(`"model":"claude-opus`) {
		t.Error("the turn did not go to the new model")
	}
	if got := w.Run("skerry", "switch", id, "--mode", "acceptEdits"); got.Status == 0 || w.Has("api/asked.txt") {
		t.Errorf("at a dialog, a switch gave %+v", got)
	}
	if now := w.Read(".claude/settings.json"); now != settings {
		t.Errorf("the user's settings became %s", now)
	}
}

func TestStructuredCodexGoesOnFromAPlanInTheChosenModeAndIsSwitched(t *testing.T) {
	w := newWorld(t)
	w.StartSkerry("serve")
	w.model.On("plan it", says("<proposed_plan>\nPaint it blue.\n</proposed_plan>"))
	w.model.On("Implement the plan.", says("Painted."))
	w.model.On("go ahead", addHelloPatch, says("Added."))
	w.model.On("ask first", codexRuns("touch asked.txt"))
	id := w.Launch("codex", "--in", "api", "--mode", "plan", "--", "plan it")
	w.Succeed("skerry", "allow", w.untilPlan().ID, "--mode", "workspace")
	if row := w.untilResult("Painted."); row.Mode != "workspace" || !w.model.Heard("`workspace-write`") {
		t.Errorf("after the plan it is %+v", row)
	}

	if got := w.Run("skerry", "switch", id, "--mode", "bypassPermissions"); !strings.Contains(got.Err, "--yes") {
		t.Errorf("without a confirmation, it gave %+v", got)
	}
	w.Succeed("skerry", "switch", id, "--mode", "bypassPermissions", "--yes")
	w.Succeed("skerry", "send", id, "--", "go ahead")
	if row := w.untilResult("Added."); row.Mode != "bypassPermissions" || !w.Has("api/hello.txt") {
		t.Errorf("never asking, it is %+v", row)
	}
	w.Succeed("skerry", "switch", id, "--mode", "readOnly", "--model", "my-own-model")
	w.Succeed("skerry", "send", id, "--", "ask first")
	w.untilAsked("touch asked.txt")
	if !w.model.Heard(`"model":"my-own-model"`) || w.onlySession().Model != "my-own-model" {
		t.Error("the turn did not go to the new model")
	}
}

func TestAForkKnowsTheConversationSoFarAndThenGoesItsOwnWay(t *testing.T) {
	for name, start := range map[string][]string{
		"claude-code": {"claude-code", "--mode", "default"}, "codex": {"codex"}, "codex raw": {"codex", "--raw"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Succeed("skerry", "connect", start[0])
			if name == "codex raw" {
				w.codex("api", "--no-daemon").Close()
			}
			w.StartSkerry("serve")
			w.model.On("name a bird", says("A gannet."))
			w.model.On("go left", says("Went left."))
			w.model.On("go right", says("Went right."))
			first := w.Launch(append(start, "--in", "api", "--", "name a bird")...)
			w.untilSessionResult(first, "A gannet.")
			fork := strings.TrimSpace(w.Succeed("skerry", "fork", first))
			if name == "codex raw" { // it sends no hook, and so takes no message, before its first prompt
				w.SkerryTerminalShows("Thread forked from")
				w.SkerryTmux("send-keys", "-l", "go left")
				w.SkerryTerminalShows("go left")
				w.Succeed("sleep", "0.6")
				w.SkerryTmux("send-keys", "Enter")
			} else {
				w.Succeed("skerry", "send", fork, "--", "go left")
			}
			row := w.untilSessionResult(fork, "Went left.")
			if row.Title != "Fork of name a bird" || w.model.CountInConversation("A gannet.") != 1 {
				t.Errorf("the fork is %+v", row)
			}
			w.Succeed("skerry", "send", first, "--", "go right")
			w.untilSessionResult(first, "Went right.")
			if w.model.CountInConversation("Went left.") != 0 || len(w.Status().Sessions) != 2 {
				t.Errorf("the two are mixed up: %+v", w.Status().Sessions)
			}
		})
	}
}

func TestClaudeInTheUsersOwnTerminalIsSwitchedUnlessItsPromptHoldsADraft(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	terminal := w.claude()
	id := w.UntilStates("idle")[0].ID
	w.switchTo(id, "--mode", "plan")
	terminal.Shows("plan mode on")
	terminal.Type("half a thought")
	terminal.Shows("half a thought")
	for _, flag := range []string{"--model=haiku", "--mode=default"} {
		if got := w.Run("skerry", "switch", id, flag); got.Status == 0 {
			t.Errorf("%s went through over a draft:\n%s", flag, terminal.Screen())
		}
	}
}
