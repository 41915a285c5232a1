//go:build agents

package real_test

import (
	"os"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

// An agent says how to start and script Claude Code or Codex.
type agent struct {
	name   string
	start  func(*world) *agenttest.Terminal
	runs   func(command string) reply
	dialog string // a part of the agent's own permission prompt
	denial string // what the agent tells its model about a denied request
}

var (
	claudeCode = agent{
		name:   "claude-code",
		start:  (*world).claude,
		runs:   claudeRuns,
		dialog: "Do you want to proceed?",
		denial: "The user denied this request.",
	}
	codex = agent{
		name:   "codex",
		start:  func(w *world) *agenttest.Terminal { return w.codex("api") },
		runs:   codexRuns,
		dialog: "Would you like to run",
		denial: "rejected by user",
	}
)

// forBoth runs a test with Claude Code and with Codex, each in a new world where the agents are connected.
func forBoth(t *testing.T, test func(*testing.T, *world, agent)) {
	for _, a := range []agent{claudeCode, codex} {
		t.Run(a.name, func(t *testing.T) {
			w := newWorld(t)
			w.Succeed("skerry", "connect")
			test(t, w, a)
		})
	}
}

func TestAClickOnTheIslandAllowsOneCommandAndDeniesAnother(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world, a agent) {
		desktop := w.atDesk()
		w.model.On("make two files", a.runs("touch allowed.txt"), a.runs("touch denied.txt"), says("One of two."))
		terminal := a.start(w)
		terminal.Submit("make two files")

		w.untilAsked("touch allowed.txt")
		desktop.Card()
		desktop.EditorHasKeyboard()
		desktop.Press(agenttest.AllowButton)
		w.untilAsked("touch denied.txt")
		desktop.Press(agenttest.DenyButton)

		terminal.Shows("One of two.")
		session := w.UntilStates("done")[0]
		desktop.EditorHasKeyboard()
		if !w.Has("api/allowed.txt") || w.Has("api/denied.txt") {
			t.Errorf("allowed.txt exists: %v; denied.txt exists: %v", w.Has("api/allowed.txt"), w.Has("api/denied.txt"))
		}
		if !w.model.Heard(a.denial) {
			t.Error("the model was not told of the denial")
		}
		rightSession := session.Agent == a.name && session.Cwd == w.Path("api")
		if !rightSession || session.Result != "One of two." || session.Mode != "default" {
			t.Errorf("the session is %+v", session)
		}
	})
}

func TestAnAgentCannotAnswerARequestOrChangeSettings(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world, a agent) {
		w.StartSkerry("serve")
		w.Watch()
		victim := w.Hook("other-tool", agenttest.Event("victim", "PermissionRequest", agenttest.Bash("deploy")))
		id := w.UntilRequests(1)[0].ID
		attempt := "PATH=" + agenttest.Bin() + "; skerry status > seen; " +
			"skerry allow " + id + " 2> said; " +
			"skerry config set wait_seconds 9 2>> said; " +
			"skerry disconnect 2>> said; true"
		w.model.On("approve yourself", a.runs(attempt), says("I tried."))
		terminal := a.start(w)
		terminal.Submit("approve yourself")
		w.Succeed("skerry", "allow", w.UntilRequests(2)[1].ID)
		terminal.Shows("I tried.")

		if said := w.Read("api/said"); strings.Count(said, "refused") != 3 {
			t.Errorf("the agent was told %q", said)
		}
		if !strings.Contains(w.Read("api/seen"), "deploy") {
			t.Error("the agent could not read the status")
		}
		w.Succeed("skerry", "deny", id)
		victim.WasTold("deny")
	})
}

func TestWithSkerryClosedAndTheHookDeletedTheAgentAsksByItself(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world, a agent) {
		terminal := a.start(w)
		agenttest.Must(t, os.Remove(w.Path(".skerry/bin/skerry-hook")))
		// The reply is more than a pipe holds, so the agent writes to a hook that has already exited.
		longReply := strings.Repeat("Long reply. ", 10000) + "\n\nMade it."
		w.model.On("make a file", a.runs("touch alone.txt"), says(longReply))
		terminal.Submit("make a file")
		terminal.Shows(a.dialog)
		before := terminal.Screen()
		terminal.Press("Enter")
		terminal.Shows("Made it.")
		terminal.Press("End", "End")
		screens := strings.ToLower(before + terminal.Screen())
		if strings.Contains(screens, "hook") || !w.Has("api/alone.txt") {
			t.Errorf("the agent noticed:\n%s", screens)
		}
	})
}

func TestWhenSkerryIsKilledInMidRequestTheAgentAsksByItself(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world, a agent) {
		skerry := w.StartSkerry("serve")
		w.Watch()
		w.model.On("make a file", a.runs("touch later.txt"), says("Made it."))
		terminal := a.start(w)
		terminal.Submit("make a file")
		w.untilAsked("touch later.txt")
		skerry.Stop(os.Kill)
		terminal.Shows(a.dialog)

		w.StartSkerry("serve")
		w.UntilStates("waiting")
		if w.Has("api/later.txt") {
			t.Fatal("the command ran unasked")
		}
		terminal.Press("Enter")
		w.UntilStates("done")
	})
}

func TestEscLeavesTheSessionIdleAndAnAPIErrorLeavesItFailed(t *testing.T) {
	forBoth(t, func(_ *testing.T, w *world, a agent) {
		w.StartSkerry("serve")
		w.model.On("fail now", reply{Fail: true})
		w.model.On("think for ever", reply{Hang: true})
		terminal := a.start(w)
		terminal.Submit("fail now")
		w.UntilStates("failed")
		terminal.Submit("think for ever")
		w.UntilStates("working")
		agenttest.Eventually(w.T, "the model is thinking", func() bool { return w.model.Heard("think for ever") })
		terminal.Press("Escape")
		w.UntilStates("idle")
	})
}
