package phone_test

import (
	"strings"
	"testing"
)

func TestATaskGoesFromAWorktreeThroughACommentToAMerge(t *testing.T) {
	h := paired(t)
	h.BeCommitter()
	h.Commit("code/api", "fence.txt", "posts\n", ".gitignore", ".env\n")
	h.Write("code/api/.env", "white\n")
	h.Script("claude", `printf '%s\n%s' "$2" "$PWD" > ~/new; /bin/mv ~/new ~/started; cat`)
	h.press("New session")
	h.Field("What should it do?").SetText("Paint the fence")
	h.press("New worktree")
	h.press("Copy .env")
	h.press("Start")
	h.Until("it has started", func() bool { return h.Has("started") })
	native, folder, _ := strings.Cut(h.Read("started"), "\n")
	agent := h.Actor(claude, native, strings.TrimPrefix(folder, h.Home+"/"))
	agent.Direct = true
	agent.Turn("cat .env >> fence.txt")

	h.press("Changes")
	h.TapText("white")
	h.Field("Comment for the agent").SetText("Make it green")
	h.press("Save comment")
	h.Shows("fence.txt:2")
	h.press("Branch")
	h.press("Delete")
	h.Lacks("Make it green")
	h.press("Commit…")
	h.press("Commit")
	h.Shows("Commits: 1")
	h.press("Merge…")
	h.press("Merge")
	h.press("End and remove the worktree")
	h.Shows("folder has been removed")
	if fence := h.Read("code/api/fence.txt"); fence != "posts\nwhite\n" {
		t.Errorf("the fence is %q", fence)
	}
}
