//go:build agents

package real_test

import (
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
)

func (w *world) untilResult(result string) agenttest.Session {
	w.T.Helper()
	return w.Until("the only session is done with "+result, func(s agenttest.Status) bool {
		return len(s.Sessions) == 1 && s.Sessions[0].State == "done" && s.Sessions[0].Result == result
	}).Sessions[0]
}

func TestTheShortcutStartsClaudeWhichIsUsedByKeyboardAndOutlivesAKill(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", "claude-code")
	w.Succeed("skerry", "config", "set", "project_folders", "~/api")
	desktop := w.StartDesktop()
	desktop.OpenEditor()
	skerry := w.StartSkerry()
	desktop.Island(44)
	w.model.On("--say $(hello);", says("Hello there."))
	w.model.On("make a file", claudeRuns("touch made.txt"), says("Made it."))
	w.model.On("still there", says("Still here."))
	focused := func(title string) {
		agenttest.Eventually(t, title+" has the keyboard", func() bool { return desktop.Focused() == title })
	}
	say := func(text string) {
		w.Succeed("xdotool", "type", "--delay", "30", "--", text)
		w.OwnTerminalShows(text)
		w.Succeed("xdotool", "sleep", "0.5", "key", "Return")
	}
	w.Succeed("xdotool", "sleep", "1", "key", "ctrl+alt+space")
	focused("Skerry launcher")
	w.Succeed("xdotool", "type", "--delay", "30", "--", "--say $(hello);")
	w.Succeed("xdotool", "key", "Return")
	first := w.untilResult("Hello there.")
	focused("Skerry")

	w.Succeed("xdotool", "sleep", "0.5", "key", "shift+Tab")
	w.OwnTerminalShows("manual mode")
	say("make a file")
	w.untilAsked("touch made.txt")
	w.OwnTerminalShows("Do you want to proceed?")
	if width := desktop.Frame(agenttest.IslandTitle).Dx(); width > 400 {
		t.Errorf("the island is %d wide, though the user is looking at the dialog", width)
	}
	w.Succeed("xdotool", "sleep", "0.7", "key", "Return")
	w.untilResult("Made it.")

	skerry.Stop(syscall.SIGKILL)
	w.StartSkerry()
	desktop.Island(44)
	w.Succeed("skerry")
	focused("Skerry")
	w.Succeed("xdotool", "sleep", "1", "key", "ctrl+j", "sleep", "1")
	say("still there")
	if again := w.untilResult(
		"Still here.",
	); again.ID != first.ID || again.Cwd != w.Path("api") || !w.Has("api/made.txt") ||
		w.model.Holds("--say $(hello);") == 0 {
		t.Errorf("%+v went on as %+v", first, again)
	}
}

func TestEachAgentInItsTerminalIsHeldUpByTrustIsOneRowAndResumes(t *testing.T) {
	for _, agent := range []struct {
		name  string
		gates [][]string // each with its keys
	}{
		{"claude-code", [][]string{{"trust this folder", "Down", "Enter"}}},
		{"codex", [][]string{{"trust", "Enter"}, {"Hooks need review", "Down", "Enter"}}},
	} {
		t.Run(agent.name, func(t *testing.T) {
			w := newWorld(t)
			w.Succeed("skerry", "connect", agent.name)
			w.Succeed("git", "init", "-q", "new")
			w.WritePicture("shot one.png")
			w.StartSkerry("serve")
			w.model.On("look at this", says("I see."))
			w.model.On("and again", says("Again."))
			id := w.Launch(
				agent.name,
				"--raw",
				"--in",
				"new",
				"--image",
				"shot one.png",
				"--",
				"-look at this;\n"+strings.Repeat("word ", 10_000)+"the end",
			)
			for _, gate := range agent.gates {
				w.OwnTerminalShows(gate[0])
				w.UntilStates("waiting")
				for _, key := range gate[1:] {
					w.Succeed("sleep", "0.6")
					w.OwnTmux("send-keys", key)
				}
			}
			if row := w.untilResult(
				"I see.",
			); row.ID != id || !w.model.Heard(`-look at this;\nword`) || !w.model.Heard("word the end") ||
				!w.model.Heard("image/png") {
				t.Fatalf("%s is %+v; the image came: %v", id, row, w.model.Heard("image/png"))
			}
			w.Succeed("skerry", "end", id)
			w.UntilStates("ended")
			w.Succeed("skerry", "resume", id)
			w.OwnTerminalShows("I see.")
			w.Succeed("skerry", "send", id, "--", "and again")
			if row := w.untilResult("Again."); row.ID != id || w.model.Holds("I see.") != 1 {
				t.Errorf("resumed, it is %+v", row)
			}
		})
	}
}
