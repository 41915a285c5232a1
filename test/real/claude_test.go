//go:build agents

package real_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"skerry/test/agenttest"
)

func connectedClaude(t *testing.T) *world {
	w := newWorld(t)
	w.Succeed("skerry", "connect", "claude-code")
	return w
}

func TestClaudeAnsweredInItsTerminalLosesItsCard(t *testing.T) {
	w := connectedClaude(t)
	desktop := w.atDesk()
	// The first command runs until the test lets it end, so no hook can be what removes its card.
	const slow = "touch started; until [ -e release ]; do sleep 0.2; done"
	w.model.On("run two commands", claudeRuns(slow), claudeRuns("touch refused.txt"), says("Both ran."))
	terminal := w.claude()
	terminal.Submit("run two commands")

	request := w.untilAsked(slow)
	desktop.Card()
	terminal.Shows(claudeCode.dialog)
	terminal.Press("Enter")
	w.UntilStates("working")
	desktop.Island(340)
	if late := w.Run("skerry", "deny", request.ID); late.Status == 0 || !strings.Contains(late.Err, "already settled") {
		t.Errorf("a late answer gave %+v", late)
	}
	w.Write("api/release", "")

	w.untilAsked("touch refused.txt")
	terminal.Shows("touch refused.txt")
	terminal.Shows(claudeCode.dialog)
	terminal.Press("Escape")
	w.UntilStates("idle")
	desktop.Island(44)
	if w.Has("api/refused.txt") {
		t.Error("the refused command ran")
	}
}

func TestClaudeEditsShowTheirDiffAndCanBeAllowedForTheSession(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	w.Write("api/notes.txt", "alpha\nbeta\n")
	notes := w.Path("api/notes.txt")
	edit := func(from, to string) reply {
		return reply{Tool: "Edit", Input: fields{"file_path": notes, "old_string": from, "new_string": to}}
	}
	read := reply{Tool: "Read", Input: fields{"file_path": notes}}
	w.model.On("edit twice", read, edit("beta", "gamma"), edit("alpha", "omega"), says("Edited."))
	w.claude().Submit("edit twice")

	request := w.UntilRequests(1)[0]
	if !strings.Contains(request.Text, " alpha\n-beta\n+gamma") {
		t.Errorf("the request shows %q", request.Text)
	}
	w.Succeed("skerry", "allow", request.ID, "--session")
	w.UntilStates("done")
	if got := w.Read("api/notes.txt"); got != "omega\ngamma\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestClaudeIsStillWorkingWhileItsSubagentIs(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	watch := w.Watch()
	const slow = "touch started; until [ -e release ]; do sleep 0.2; done"
	task := fields{"description": "Wait", "prompt": "wait for the file", "subagent_type": "general-purpose"}
	w.model.On("hand it over", reply{Tool: "Agent", Input: task}, says("It is in hand."), says("All finished."))
	w.model.On("wait for the file", claudeRuns(slow), says("It came."))
	// The parent's call quotes the subagent's prompt, so the parent needs a script for a text that comes after the call.
	w.model.On("Async agent launched", says("It is in hand."), says("All finished."))
	terminal := w.claude()
	terminal.Submit("hand it over")

	request := w.untilAsked(slow)
	if request.Deadline == "" {
		t.Error("a wait that hides the subagent's dialog has no deadline")
	}
	w.Succeed("skerry", "allow", request.ID)
	terminal.Shows("It is in hand.")
	time.Sleep(3 * time.Second) // for Claude Code's own records to be read several times over
	if session := w.Status().Sessions[0]; session.State != "working" || session.Subagents != 1 {
		t.Fatalf("with the subagent at work, the session is %+v", session)
	}
	w.Write("api/release", "")
	w.UntilStates("done")
	for line := range strings.Lines(watch.Output()) {
		if strings.Contains(line, `"state":"done"`) && !strings.Contains(line, "All finished.") {
			t.Errorf("done too early: %s", line)
		}
	}
}

func TestClaudeIsDoneThoughItsBackgroundCommandRunsOn(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	inBackground := reply{Tool: "Bash", Input: fields{"command": "touch up; sleep 100", "run_in_background": true}}
	w.model.On("start the server", inBackground, says("It is up."))
	w.claude().Submit("start the server")
	w.Succeed("skerry", "allow", w.UntilRequests(1)[0].ID)
	w.UntilStates("done")
}

func TestClaudeInPrintModeIsWatchedButNeverHeld(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	watch := w.Watch()
	w.model.On("make a file", claudeRuns("touch unasked.txt"), says("I was refused."))
	out := w.Succeed("env", "-C", "api", "claude", "--permission-mode", "manual", "-p", "make a file")
	if !strings.Contains(out, "I was refused.") {
		t.Errorf("claude -p said %q", out)
	}
	w.UntilStates("ended")
	if strings.Contains(watch.Output(), `"kind":"approval"`) {
		t.Error("it raised a request")
	}
}

func TestClaudeThatWasAlreadyRunningAppearsAndEndsWhenKilled(t *testing.T) {
	w := connectedClaude(t)
	w.model.On("say hello", says("Hello."))
	terminal := w.claude()
	w.StartSkerry("serve")
	terminal.Submit("say hello")
	w.UntilStates("done")

	records, _ := filepath.Glob(w.Path(".claude/sessions/*.json"))
	pid, err := strconv.Atoi(strings.TrimSuffix(filepath.Base(records[0]), ".json"))
	agenttest.Must(t, err)
	agenttest.Must(t, syscall.Kill(pid, syscall.SIGKILL))
	w.UntilStates("ended")
}

func TestClaudeWithItsOwnConfigFolderRunsTheUsersHookAndOurs(t *testing.T) {
	w := newWorld(t)
	w.Write("elsewhere/settings.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"touch theirs-ran"}]}]}}`)
	agenttest.Must(t, os.Rename(w.Path(".claude.json"), w.Path("elsewhere/.claude.json")))
	w.Env = append(w.Env, "CLAUDE_CONFIG_DIR="+w.Path("elsewhere"))
	w.Succeed("skerry", "connect", "claude-code")
	w.StartSkerry("serve")
	w.model.On("say hello", says("Hello."))
	w.claude().Submit("say hello")
	w.UntilStates("done")
	agenttest.Eventually(t, "the user's hook has run", func() bool { return w.Has("api/theirs-ran") })
}
