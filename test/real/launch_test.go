//go:build agents

package real_test

import (
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
)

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
		w.SkerryTerminalShows(text)
		w.Succeed("xdotool", "sleep", "0.5", "key", "Return")
	}
	w.Succeed("xdotool", "sleep", "1", "key", "ctrl+alt+space")
	focused("Skerry launcher")
	w.Succeed("xdotool", "type", "--delay", "30", "--", "--say $(hello);")
	w.Succeed("xdotool", "key", "Return")
	first := w.untilResult("Hello there.")
	focused("Skerry")

	w.Succeed("xdotool", "sleep", "0.5", "key", "shift+Tab")
	w.SkerryTerminalShows("manual mode")
	say("make a file")
	w.untilAsked("touch made.txt")
	w.SkerryTerminalShows("Do you want to proceed?")
	if width := desktop.Frame(agenttest.IslandTitle).Dx(); width > 400 {
		t.Errorf("the island is %d wide, though the user is looking at the dialog", width)
	}
	w.Succeed("xdotool", "sleep", "0.7", "key", "Return")
	w.untilResult("Made it.")

	skerry.Stop(syscall.SIGKILL)
	w.StartSkerry()
	desktop.Window(agenttest.IslandTitle)
	w.Succeed("skerry")
	focused("Skerry")
	w.Succeed("xdotool", "sleep", "1", "key", "ctrl+j", "sleep", "1")
	say("still there")
	again := w.untilResult("Still here.")
	sameSession := again.ID == first.ID && again.Cwd == w.Path("api")
	if !sameSession || !w.Has("api/made.txt") || w.model.CountInConversation("--say $(hello);") == 0 {
		t.Errorf("%+v went on as %+v", first, again)
	}
}

func TestEachAgentInItsTerminalIsHeldUpByTrustIsOneRowAndResumes(t *testing.T) {
	// A dialog holds an agent up at its start, until these keys are pressed.
	type dialog struct {
		shows string
		keys  []string
	}
	for _, agent := range []struct {
		name    string
		dialogs []dialog
	}{
		{"claude-code", []dialog{{"trust this folder", []string{"Down", "Enter"}}}},
		{"codex", []dialog{{"trust", []string{"Enter"}}, {"Hooks need review", []string{"Down", "Enter"}}}},
	} {
		t.Run(agent.name, func(t *testing.T) {
			w := newWorld(t)
			w.Succeed("skerry", "connect", agent.name)
			w.Succeed("git", "init", "-q", "new")
			w.WritePicture("shot one.png")
			w.StartSkerry("serve")
			w.model.On("look at this", says("I see."))
			w.model.On("and again", says("Again."))
			task := "-look at this;\n" + strings.Repeat("word ", 10_000) + "the end"
			id := w.Launch(agent.name, "--raw", "--in", "new", "--image", "shot one.png", "--", task)
			for _, dialog := range agent.dialogs {
				w.SkerryTerminalShows(dialog.shows)
				w.UntilStates("waiting")
				for _, key := range dialog.keys {
					w.Succeed("sleep", "0.6")
					w.SkerryTmux("send-keys", key)
				}
			}
			row := w.untilResult("I see.")
			gotWholeTask := w.model.Heard(`-look at this;\nword`) && w.model.Heard("word the end")
			gotImage := w.model.Heard("image/png")
			if row.ID != id || !gotWholeTask || !gotImage {
				t.Fatalf("%s is %+v; the image came: %v", id, row, gotImage)
			}
			w.Succeed("skerry", "end", id)
			w.UntilStates("ended")
			w.Succeed("skerry", "resume", id)
			w.SkerryTerminalShows("I see.")
			w.Succeed("skerry", "send", id, "--", "and again")
			if row := w.untilResult("Again."); row.ID != id || w.model.CountInConversation("I see.") != 1 {
				t.Errorf("resumed, it is %+v", row)
			}
		})
	}
}
