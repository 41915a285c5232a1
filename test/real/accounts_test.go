//go:build agents

package real_test

import (
	"math"
	"os"
	"slices"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

// rowWith waits until any session is done with this result, and returns that session.
func (w *world) rowWith(result string) (row core.Session) {
	w.T.Helper()
	agenttest.Sees(w.T, w.Dial(), "a session that is done with "+result, func(s *core.Snapshot) bool {
		for _, session := range s.Sessions {
			if session.State == core.Done && session.Result == result {
				row = session
				return true
			}
		}
		return false
	})
	return row
}

func (w *world) untilEnded(id string) {
	w.T.Helper()
	w.Until("the session has ended", func(s agenttest.Status) bool {
		return slices.ContainsFunc(s.Sessions, func(s agenttest.Session) bool { return s.ID == id && s.State == "ended" })
	})
}

// The default account's folder has no login, so a Claude Code that starts in that account stops at a sign-in screen.
func TestClaudeResumesHandsOffAndChatsInItsSessionsAccount(t *testing.T) {
	w := newWorld(t)
	account := "CLAUDE_CONFIG_DIR=" + w.Path("work")
	w.Write("work/.claude.json", w.Read(".claude.json"))
	agenttest.Must(t, os.Remove(w.Path(".claude.json")))
	w.Succeed("env", account, "skerry", "connect", "claude-code")
	w.StartSkerry("serve")
	w.model.On("first task", says("One."))
	w.model.On("second task", says("Two."))
	terminal := w.OpenPane("claude", "api", "env", account, "claude")
	terminal.Shows("❯")
	terminal.Submit("first task")
	id := w.rowWith("One.").ID
	terminal.Close()
	w.untilEnded(id)

	w.Succeed("skerry", "resume", id)
	w.SkerryTerminalShows("One.")
	w.Succeed("skerry", "send", id, "--", "second task")
	w.rowWith("Two.")

	w.model.Forget()
	w.model.On("second task", says("Taken over."))
	w.Succeed("skerry", "handoff", id, "claude-code")
	if row := w.rowWith("Taken over."); row.Account != w.Path("work") {
		t.Errorf("the work has gone to the account in %s", row.Account)
	}

	client := w.Dial()
	chat := core.AskChat{Chat: "c", Question: "What was done?", Topic: core.Topic{Session: id}}
	agenttest.Must(t, core.Do(t.Context(), client, chat))
	agenttest.Eventually(t, "the model is asked", func() bool { return w.model.Heard("What was done?") })
	if w.Has(".claude.json") {
		t.Error("Claude Code has been started in the usual account")
	}
}

func TestCodexResumesInItsSessionsAccount(t *testing.T) {
	w := newWorld(t)
	agenttest.Must(t, os.Rename(w.Path(".codex"), w.Path("work")))
	usual := w.Env
	w.StartSkerry("serve")
	w.Env = append(slices.Clone(usual), "CODEX_HOME="+w.Path("work"))
	w.Succeed("skerry", "connect", "codex")
	w.model.On("first task", says("One."))
	w.model.On("second task", says("Two."))
	terminal := w.codex("api", "--no-daemon")
	terminal.Submit("first task")
	id := w.rowWith("One.").ID
	terminal.Close()
	w.untilEnded(id)

	w.Env = usual
	w.Succeed("skerry", "resume", id)
	w.Succeed("skerry", "send", id, "--", "second task")
	if row := w.rowWith("Two."); row.ID != id || w.model.CountInConversation("One.") != 1 {
		t.Errorf("resumed, it is %+v", row)
	}
}

func TestAForkOfClaudeCountsOnlyItsOwnTokensAndCost(t *testing.T) {
	w := connectedClaude(t)
	w.StartSkerry("serve")
	w.model.On("first task", says("One."))
	w.model.On("second task", says("Two."))
	const model = "--model=claude-sonnet-5-5"
	terminal := w.OpenPane("parent", "api", "claude", model)
	terminal.Shows("❯")
	terminal.Submit("first task")
	parent := w.rowWith("One.")
	terminal.Submit("/exit")
	w.untilEnded(parent.ID)

	terminal = w.OpenPane("fork", "api", "claude", model, "--resume", parent.NativeID, "--fork-session")
	terminal.Shows("One.")
	terminal.Submit("second task")
	w.rowWith("Two.")
	w.Until("the fork has used as much as its parent", func(s agenttest.Status) bool {
		first := s.Sessions[0].Usage
		fork := s.Sessions[1].Usage
		sameCost := first.Cost > 0 && math.Abs(fork.Cost-first.Cost) < 1e-9
		return sameCost && fork.Inherited == first.Cost && fork.Input == agenttest.InputTokens
	})
}
