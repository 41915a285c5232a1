//go:build agents

package real_test

import (
	"os"
	"slices"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

// soakDriver returns an agent's driver in a soak, and skips the test otherwise.
// It is for cases that have a quick test with a stand-in for the agent.
func soakDriver(t *testing.T, name string) driver {
	if !soaking() {
		t.Skip("this runs under make soak")
	}
	return drivers[slices.IndexFunc(drivers, func(d driver) bool { return d.name == name })]
}

func TestAYesInTheTerminalShowsWhileItsCommandRuns(t *testing.T) {
	const slow = "touch started; until [ -e release ]; do sleep 0.2; done"
	for _, c := range []struct {
		name, dialog, yes string
		runs              reply
	}{
		{"codex", "Would you like to run", "Enter", codexRuns(slow)},
		{"gemini-cli", gemini.dialog, gemini.yes, gemini.run(slow)},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := soakDriver(t, c.name)
			d.outsideTmux = true // in tmux, Skerry could tell from the pane's title
			f := startStatusFixture(t, d)
			f.model.On("run it", c.runs, says("Ran."))
			f.submit("run it")
			if c.name == "codex" {
				f.Succeed("skerry", "dismiss", f.untilAsked(slow).ID)
			}
			f.terminal.Shows(c.dialog)
			f.agrees("it waits", f.is(core.Waiting))
			f.holds("it waits", f.is(core.Waiting))
			f.terminal.Press(c.yes)
			agenttest.Eventually(t, "the command runs", func() bool { return f.Has("api/started") })
			f.agrees("it works", f.is(core.Working))
			f.Write("api/release", "")
			f.until("it is done", f.is(core.Done))
		})
	}
}

func TestGeminisStopHookIsSeenOutsideTmux(t *testing.T) {
	d := soakDriver(t, "gemini-cli")
	d.outsideTmux = true
	startStatusFixture(t, d).blockedStop()
}

func TestCopilotIsNotAskedAboutAfterAllowAll(t *testing.T) {
	f := startStatusFixture(t, soakDriver(t, "copilot-cli"))
	f.Succeed("skerry", "config", "set", "approvals.copilot-cli", "true")
	f.terminal.Submit("/allow-all")
	f.terminal.Shows("Allow All")
	f.model.On("run it", copilot.run("touch made.txt"), says("Ran."))
	f.submit("run it")
	agenttest.Eventually(t, "the command has run, or is asked about", func() bool {
		return f.Has("api/made.txt") || len(f.log.now().Requests) > 0
	})
	if !f.Has("api/made.txt") {
		t.Error("Skerry asks where Copilot would not")
	}
}

func TestAMessageQueuedWhileTheUsersStopHookRunsArrivesOnce(t *testing.T) {
	for _, name := range []string{"claude-code", "codex", "gemini-cli", "qwen-code", "copilot-cli"} {
		t.Run(name, func(t *testing.T) {
			f := startStatusFixture(t, soakDriver(t, name))
			f.Write("block", "")
			f.model.On(hookSays, says("Really done."))
			f.submit(f.script(says("Too early.")))
			agenttest.Eventually(t, "the user's hook runs", func() bool { return f.Has("hook-runs") })
			f.holds("it works while the hook runs", f.is(core.Working))
			message := f.script(says("Followed."))
			f.Succeed("skerry", "send", f.id, "--", message)
			agenttest.Must(t, os.Remove(f.Path("hook-runs")))
			f.until("the message is answered", func(s *core.Snapshot) bool {
				return f.is(core.Done)(s) && s.Session(f.id).Result == "Followed."
			})
			if times := f.model.CountInConversation(message); times != 1 {
				t.Errorf("the model has the message %d times", times)
			}
		})
	}
}

func TestARunWithNoTerminalIsDoneOnceBeforeItEnds(t *testing.T) {
	for name, args := range map[string][]string{
		"claude-code": {"--permission-mode", "manual", "-p"},
		"codex":       {"exec"},
		"gemini-cli":  {"--model", "gemini-2.5-pro", "-p"},
		"qwen-code":   {"-p"},
		"copilot-cli": {"-p"},
	} {
		t.Run(name, func(t *testing.T) {
			f := startStatusFixture(t, soakDriver(t, name))
			alerts := f.log.alerts()
			prompt := f.script(says("Alone."))
			f.Succeed("env", slices.Concat([]string{"-C", "api", f.command}, args, []string{prompt})...)
			f.until("it has ended", func(s *core.Snapshot) bool {
				return len(s.Sessions) == 2 && !s.Sessions[1].Live()
			})
			f.alerted(alerts, 1)
		})
	}
}
