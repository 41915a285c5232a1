//go:build agents

package web_test

import (
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func TestATaskGoesFromTwoWorktreesThroughACommentToAMergeAndFitsEveryScreen(t *testing.T) {
	desk := newDesk(t)
	desk.BeCommitter()
	desk.Commit("code/api", "fence.txt", "posts\n", ".gitignore", ".env\n")
	desk.Write("code/api/.env", "white\nAPI_TOKEN=Zq8xK2mW9vB4nT7cR1yH5jL3\n")
	host := desk.StartGitHub("code/api")
	desk.Script("claude", `printf '%s\n%s' "$2" "$PWD" > ~/new; /bin/mv ~/new ~/started; cat`)
	desk.Script("qwen", "echo blue >> fence.txt; cat")
	desk.Succeed("skerry", "project", "set", "code/api", "setup", "cat .env; test -e ~/shop")
	p := phoneOf(t, desk)
	r := newTour(t, p)
	p.Tap("New session")
	p.Type("What should it do?", "Paint the fence")
	p.Tap("New worktree", "Copy .env", "Also Qwen Code")
	r.look("worktree")
	p.Tap("Start")
	p.Shows("The setup command failed", "[masked]")
	r.look("setup")
	desk.Write("shop", "")
	p.Tap("Retry")
	agenttest.Eventually(t, "it has started", func() bool { return desk.Has("started") })
	desk.Succeed("skerry", "run", desk.Status().Sessions[1].ID, "setup")
	native, folder, _ := strings.Cut(desk.Read("started"), "\n")
	agent := desk.Actor(claude, native, strings.TrimPrefix(folder, desk.Home+"/"))
	agent.Direct = true
	agent.Turn("head -1 .env >> fence.txt")

	p.Tap("Branch", "Compare…")
	p.Shows("white", "blue")
	r.look("compare")
	p.Tap("Keep this one…", "Discard the others")
	p.Shows("Discarded")
	p.Tap("Whole branch")
	p.Shows("white")
	p.Eval(`document.querySelector(".line.added").click()`)
	p.Type("Comment for the agent", "Make it green")
	p.Reload()
	p.Shows("white")
	p.Eval(`document.querySelector(".line.added").click()`)
	p.Holds("Comment for the agent", "Make it green")
	p.Tap("Save comment")
	p.Shows("fence.txt:2")
	r.look("comment")
	p.Tap("Send comments (1)")
	p.Hides("fence.txt:2")

	p.Tap("Branch", "Commit…")
	p.Shows("Changed by this session")
	r.look("commit")
	p.Tap("Commit", "Open a pull request…", "Push and open")
	p.Shows("PR #7")
	host.Check("FAILURE")
	p.Tap("Look again")
	p.Shows("Send the failing log")
	r.look("branch")
	p.Tap("Merge on the host…", "Squash into one commit", "Merge", "End and remove the worktree")
	p.Shows("folder has been removed")
	if fence := desk.Git("origin.git", "show", "main:fence.txt"); fence != "posts\nwhite\n" {
		t.Errorf("the fence is %q", fence)
	}
}
