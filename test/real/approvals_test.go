//go:build agents

package real_test

import (
	"slices"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func (w *world) untilItWaitsInItsTerminal(spec agentSpec) {
	w.T.Helper()
	w.SkerryTerminalShows(spec.dialog)
	w.Until("it waits in its terminal", func(s agenttest.Status) bool {
		return len(s.Sessions) == 1 && s.Sessions[0].Status == "Needs you in its terminal"
	})
	w.Succeed("sleep", "4") // longer than Skerry looks for a dialog
	if open := w.Status().Requests; len(open) > 0 {
		w.T.Fatalf("Skerry asks %+v", open)
	}
}

func TestGeminisParallelDialogsAreLeftToItsTerminal(t *testing.T) {
	w, _ := worldWith(t, gemini)
	w.Succeed("skerry", "config", "set", "approvals.gemini-cli", "true")
	w.Succeed("skerry", "rule", "add", "allow", "touch two")
	both := gemini.run("touch one")
	both.Beside = []reply{gemini.run("touch two")}
	w.model.On("do both", both, says("Both."))
	w.start(gemini, "do both")
	w.untilItWaitsInItsTerminal(gemini)
	if w.Has("api/one") || w.Has("api/two") {
		t.Fatal("a key was pressed")
	}
	w.press("1", "1")
	w.untilResult("Both.")
}

func TestCopilotIsNeverAllowedByARuleNorPastItsOwnPermissions(t *testing.T) {
	w, _ := worldWith(t, copilot)
	w.Succeed("skerry", "config", "set", "approvals.copilot-cli", "true")
	w.Succeed("skerry", "rule", "add", "allow", "touch *")
	w.model.On("go", copilot.run("git init denied"), copilot.run("touch asked"), says("Gone."))
	terminal := w.OpenPane("denying", "api", "copilot", "--deny-tool", "shell(git:*)", "-i", "go")
	w.Succeed("skerry", "allow", w.untilAsked("touch asked").ID)
	w.untilResult("Gone.")
	if w.Has("api/denied") || !w.Has("api/asked") {
		t.Error("the wrong command has run")
	}
	terminal.Close()
	w.model.On("go", copilot.run("git init unasked"), says("Unasked."))
	w.OpenPane("allowing", "api", "copilot", "--allow-all-tools", "-i", "go").Shows("Unasked.")
	if !w.Has("api/unasked") {
		t.Error("its command has not run")
	}
}

func TestWithApprovalsOffAnAgentThatNeverAsksIsNotHeld(t *testing.T) {
	for _, spec := range []agentSpec{pi, cline} {
		t.Run(spec.name, func(t *testing.T) {
			w, _ := worldWith(t, spec)
			w.model.On("go on", spec.run("touch made"), says("Made."))
			w.Launch(spec.name, "--in", "api", "--", "go on")
			w.untilResult("Made.")
			if !w.Has("api/made") {
				t.Error("its command has not run")
			}
		})
	}
}

func TestAPluginLetsARunWithoutAPersonExit(t *testing.T) {
	for _, run := range []struct {
		agentSpec
		flag string
	}{{pi, "-p"}, {opencode, "run"}, {cline, "--json"}} {
		t.Run(run.name, func(t *testing.T) {
			w, _ := worldWith(t, run.agentSpec)
			w.Succeed("skerry", "config", "set", "approvals."+run.name, "true")
			w.model.On("go on", run.run("touch made"), says("Alone."))
			w.Succeed("sh", "-c", `cd api && "$@" "go on"`, "sh", run.command, run.flag)
			w.UntilStates("ended")
			if !strings.Contains(w.Succeed("skerry", "search", "made"), "touch") {
				t.Error("its step was not logged")
			}
		})
	}
}

func TestClinesUnderOneDaemonAreRowsThatEndByThemselves(t *testing.T) {
	w, _ := worldWith(t, cline)
	w.Succeed("skerry", "config", "set", "approvals.cline", "true")
	w.Succeed("env", "cline", "hub", "start")
	var terminals []*agenttest.Terminal
	for i, project := range projects {
		w.model.On("work in "+project, cline.run("touch "+project), says("Worked."))
		terminal := w.OpenPane(project, project, "cline", "-i", "--auto-approve", "false", "work in "+project)
		terminals = append(terminals, terminal)
		w.Succeed("skerry", "allow", w.untilAsked("touch "+project).ID)
		rows := w.UntilStates(slices.Repeat([]string{"done"}, i+1)...)
		if row := rows[i]; row.Cwd != w.Path(project) {
			t.Errorf("its row is %+v", row)
		}
	}
	w.model.On("once more", says("Woken."))
	w.Succeed("skerry", "send", w.Status().Sessions[1].ID, "--", "once more")
	terminals[1].Shows("Woken.")
	log := w.Read(".cline/data/logs/hub-daemon.log")
	if strings.Count(log, `"command.start","command":"session.create"`) != 2 {
		t.Fatal("they do not run under the daemon")
	}
	terminals[1].Press("C-c", "C-c")
	w.UntilStates("done", "ended")
	terminals[0].Close()
	w.UntilStates("ended", "ended")
}

func TestOpenCodesParallelRequestsAreAnsweredOneByOne(t *testing.T) {
	w, _ := worldWith(t, opencode)
	both := opencode.run("touch one")
	both.Beside = []reply{opencode.run("touch two")}
	w.model.On("do both", both, says("Both."))
	w.start(opencode, "do both")
	open := w.UntilRequests(2)
	w.Succeed("skerry", "allow", open[0].ID)
	agenttest.Eventually(t, "the first has run", func() bool { return w.Has("api/one") || w.Has("api/two") })
	w.Succeed("skerry", "allow", w.untilAsked(open[1].Command).ID)
	w.untilResult("Both.")
}

func TestARowEndsWithItsTerminalOrItsConversation(t *testing.T) {
	t.Run(gemini.name, func(t *testing.T) {
		w, _ := worldWith(t, gemini)
		w.Write("ReadyKit/.keep", "")
		w.model.On("go on", gemini.run("touch one"))
		terminal := w.OpenPane("gemini", "ReadyKit", "gemini", "-m", "gemini-2.5-pro", "-i", "go on")
		w.UntilStates("waiting")
		w.Succeed("sleep", "3") // long enough for Skerry to take the terminal's title into account
		w.UntilStates("waiting")
		terminal.Close()
		w.UntilStates("ended")
	})
	t.Run(copilot.name, func(t *testing.T) {
		w, _ := worldWith(t, copilot)
		terminal := w.OpenPane("copilot", "api", "copilot", "-i", "go on")
		w.UntilStates("done")
		terminal.Submit("/new")
		w.Succeed("sleep", "2")
		terminal.Submit("once more")
		w.UntilStates("ended", "done")
	})
}
