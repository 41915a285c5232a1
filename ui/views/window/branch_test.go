package window_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/window"
	"skerry/ui/widgets/textview"
)

// onABranch opens the window on a session that the user has started on a branch of their own.
func onABranch(t *testing.T) (*story.Story, *agenttest.Actor) {
	box := agenttest.NewBox(t)
	box.BeCommitter()
	box.Commit("api", "fence.txt", "posts\nrails\n", "gate.txt", "open\n", "go.sum", "")
	box.Git("api", "checkout", "-q", "-b", "paint")
	s, _ := openOn(t, box.StartCore(agents.All{}), window.Sessions)
	agent := s.Actor("claude-code", "painter", "api")
	agent.Direct = true
	agent.Prompt("Paint the fence")
	agent.Write("fence.txt", "posts\nwhite\nrails\n")
	agent.Finish("Painted.")
	return s, agent
}

func TestWorkIsCommentedOnCommittedCheckedAndMergedInTheWindow(t *testing.T) {
	s, agent := onABranch(t)
	s.Write("api/gate.txt", "the user's\n")
	s.Shows("white")
	s.Shortcut(fyne.KeyD)
	s.Press(fyne.KeyC)
	s.Field("Comment for the agent").SetText("Make it green")
	s.Field("Lines, such as 12 or 12-14").SetText("2-1")
	s.Tap("Save comment")
	s.Shows("is not a line")
	s.Field("Lines, such as 12 or 12-14").SetText("1-2")
	s.Tap("Save comment")
	s.Shows("fence.txt:1-2", "Make it green")
	agent.Prompt("Wait")
	s.Tap("Send comments (1)")
	s.Lacks("Send comments")
	if told := agent.Finish("Waiting."); !strings.Contains(told, "Make it green") {
		t.Errorf("the agent was told %q", told)
	}
	agent.Finish("It stays white.")

	s.Tap("Branch")
	s.Tap("Commit…")
	s.Shows("Changed by this session", "fence.txt:2", "Changed by you or another session", "gate.txt")
	s.Tap("Commit")
	s.Shows("Commits: 1", "Files not committed: 1")
	s.Tap("Project's commands…")
	s.Tap("Use “go mod download”")
	s.Field("Check").SetText("echo The paint is wet; test -e ~/dry")
	s.Tap("Save")
	s.Shows("test -e ~/dry")
	s.Tap("Merge…")
	s.Tap("Squash into one commit")
	s.Tap("Merge")
	s.Shows("Nothing was merged")
	s.Tap("Close")
	s.Shows("Failed", "Send to the agent")
	s.Write("dry", "")
	s.Tap("Merge…")
	s.Tap("Merge")
	s.Shows("Merged")
	if files := s.Git("api", "show", "main:fence.txt", "main:gate.txt"); files != "posts\nwhite\nrails\nopen\n" {
		t.Errorf("the base has %q", files)
	}
	if settings := s.Read(".skerry/config.toml"); !strings.Contains(settings, `setup = "go mod download"`) {
		t.Errorf("the settings are %s", settings)
	}
}

func TestAConflictAndAPullRequestsNewsAreOfferedToTheAgent(t *testing.T) {
	box := agenttest.NewBox(t)
	box.BeCommitter()
	box.Commit("api", "fence.txt", "posts\n")
	host := box.StartGitHub("api")
	box.Git("api", "worktree", "add", "-q", "-b", "paint", "../side")
	box.Commit("api", "fence.txt", "wall\n")
	box.Commit("side", "fence.txt", "white posts\n")
	s, _ := openOn(t, box.StartCore(agents.All{}), window.Sessions)
	agent := s.Actor("claude-code", "painter", "side")
	agent.Direct = true
	agent.Turn()
	s.Tap("Branch")
	s.Tap("Whole branch")
	s.Shows("1 file · +1 −1")
	s.Tap("Branch")
	s.Tap("Merge…")
	s.Tap("Merge")
	s.Shows("conflict with main")
	s.Tap("Have the agent resolve it")
	s.Until("the agent is told", func() bool { return len(agenttest.Query(s.Core, core.OutboxItems{})) == 1 })

	s.Tap("Open a pull request…")
	s.Field("Title").SetText("Paint it")
	s.Tap("Push and open")
	s.Shows("PR #7 · Open")
	host.Check("FAILURE")
	s.Tap("Look again")
	s.Shows("PR #7 · Checks failed", "“tests” has failed")
	s.Tap("Send the failing log to the agent")
	s.Until("the log is sent", func() bool { return len(agenttest.Query(s.Core, core.OutboxItems{})) == 2 })
}

func TestAFailedSetUpIsRetriedAndAttemptsAreComparedAndOneIsKept(t *testing.T) {
	box := agenttest.NewBox(t)
	box.Commit("api", "fence.txt", "posts\n")
	box.Script("claude", `echo "coat $SKERRY_PORT" >> fence.txt; cat`)
	s, view := openOn(t, box.StartCore(agents.All{}), window.Sessions)
	setup := core.ProjectSettings{core.SetupCommand: "echo Fetching paint; test -e ~/shop"}
	agenttest.Must(t, s.Core.Do(core.SetProject{Folder: s.Path("api"), Settings: setup}))
	launch := core.Launch{Ticket: "ticket", Agent: "claude-code", Folder: s.Path("api"), Task: "Paint", Worktree: true}
	launch.Rivals = []core.Rival{{Agent: "claude-code"}}
	agenttest.Must(t, s.Core.Do(launch))
	view.Open(window.Place{Tab: window.Sessions, Session: agenttest.Query(s.Core, core.Launched{Ticket: "ticket"}).ID})
	s.Shows("The setup command failed", "Fetching paint")
	s.Write("shop", "")
	s.Tap("Retry")
	s.Lacks("Retry")
	s.Until("the agent has started", func() bool { return s.Hub.Latest().Sessions[0].Setup == "" })
	s.Tap("Branch")
	s.Tap("Compare…")
	s.Until("the diff is shown", func() bool {
		s.Pass(time.Second)
		return strings.Contains(s.Text(), "coat 2")
	})
	s.Tap("Keep this one…")
	s.Tap("Discard the others")
	s.Shows("Discarded")
	s.Tap("Leftover worktrees…")
	s.Shows("deletes its work for good")
}

func TestALongCommitFormScrollsOverItsHunksAndALongRefusalFitsTheWindow(t *testing.T) {
	s, agent := onABranch(t)
	s.Window.Resize(fyne.NewSize(800, 560))
	agent.Turn("for n in 1 2 3 4 5 6 7 8 9; do echo post > post$n; done")
	s.Write("api/.git/hooks/pre-commit", "#!/bin/sh\n"+strings.Repeat("echo The paint is wet\n", 60)+"exit 1\n")
	agenttest.Must(t, os.Chmod(s.Path("api/.git/hooks/pre-commit"), 0o700))
	s.Tap("Branch")
	s.Tap("Commit…")
	s.Shows("post1")
	hunk := story.All[*textview.Listing](s)[0]
	place := func() fyne.Position { return fyne.CurrentApp().Driver().AbsolutePositionForObject(hunk) }
	before := place()
	test.Scroll(s.Window.Canvas(), before.AddXY(20, 14), 0, -30)
	if place().Y >= before.Y {
		t.Error("the form has not scrolled")
	}
	s.Tap("Commit")
	s.Shows("That did not work")
	if size := s.Window.Canvas().Overlays().Top().MinSize(); size.Height > 560 {
		t.Errorf("the dialog needs %v", size)
	}
	s.Tap("Close")
}
