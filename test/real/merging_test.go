//go:build agents

package real_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

// runsInBoth has either agent answer a prompt by running a command.
func (w *world) runsInBoth(prompt, command, result string) {
	w.model.On(prompt, claudeRuns(command), says(result))
	w.model.OnForCodex(prompt, codexRuns(command), says(result))
}

// allowUntilSaid allows each of a session's requests, until the session is done with this result.
func (w *world) allowUntilSaid(id, result string) {
	w.T.Helper()
	w.Until(id+" is done with "+result, func(s agenttest.Status) bool {
		for _, request := range s.Requests {
			w.Run("skerry", "allow", request.ID)
		}
		return slices.ContainsFunc(s.Sessions, func(row agenttest.Session) bool {
			return row.ID == id && row.State == "done" && row.Result == result
		})
	})
}

func TestTwoAgentsTakeOneTaskAndOneResultIsCommentedOnRevisedCommittedAndMerged(t *testing.T) {
	for _, c := range []struct {
		name   string
		winner int
		byPull bool
	}{{"Claude Code's, here", 0, false}, {"Codex's, as a pull request", 1, true}} {
		t.Run(c.name, func(t *testing.T) { takeToTheBase(t, c.winner, c.byPull) })
	}
}

func takeToTheBase(t *testing.T, winner int, byPull bool) {
	w := newWorld(t)
	w.BeCommitter()
	w.Commit("api", "fence.txt", "posts\n", ".gitignore", ".env\nnode_modules\n", ".worktreeinclude", ".env\n")
	w.Write("api/.env", "white\n")
	w.StartGitHub("api")
	w.writeJSON(".claude/settings.json", fields{"permissions": fields{"defaultMode": "default"}})
	w.Succeed("skerry", "connect", "claude-code")
	w.Succeed("skerry", "project", "set", "api", "setup", "/bin/mkdir node_modules && cat .env > node_modules/paint")
	w.Succeed("skerry", "project", "set", "api", "check", "/bin/grep -q twice fence.txt")
	w.StartSkerry("serve")
	w.Watch()
	w.runsInBoth("paint the fence", "cat node_modules/paint >> fence.txt", "Painted.")
	ids := strings.Fields(
		w.Succeed("skerry", "start", "claude-code,codex", "--in", "api", "--worktree", "--", "paint the fence"),
	)
	for _, id := range ids {
		w.allowUntilSaid(id, "Painted.")
	}
	kept := ids[winner]
	if compared := w.Succeed("skerry", "compare", kept); strings.Count(compared, "1 file · +1") != 2 {
		t.Errorf("the comparison is:\n%s", compared)
	}
	w.Succeed("skerry", "keep", kept)

	w.runsInBoth("It needs a second coat", "echo twice >> fence.txt", "Painted again.")
	w.Succeed("skerry", "comment", kept, "fence.txt:2", "--", "It needs a second coat")
	w.Succeed("skerry", "comment", kept, "--send")
	w.allowUntilSaid(kept, "Painted again.")
	w.Succeed("skerry", "commit", kept, "-m", "Paint the fence")
	merged := "api"
	if byPull {
		w.Succeed("skerry", "pr", kept)
		w.Succeed("skerry", "pr", kept, "--merge", "--squash")
		merged = "origin.git"
	} else {
		w.Succeed("skerry", "merge", kept, "--squash")
	}
	if fence := w.Git(merged, "show", "main:fence.txt"); fence != "posts\nwhite\ntwice\n" {
		t.Errorf("the fence is %q", fence)
	}

	w.Succeed("skerry", "end", kept)
	left, _ := filepath.Glob(w.Path("api-*"))
	branches := w.Git("api", "branch", "--list", "skerry/*")
	if len(left) > 0 || branches != "" || w.Has("api/.git/worktrees") {
		t.Errorf("the folders %v and the branches %q are left", left, branches)
	}
}
