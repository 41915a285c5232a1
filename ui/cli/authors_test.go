package cli_test

import (
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func TestACommitNeverTakesTheUsersLinesUnasked(t *testing.T) {
	for name, work := range map[string]func(*agenttest.Box, *agenttest.Actor){
		"saved during a command": func(box *agenttest.Box, agent *agenttest.Actor) {
			box.Script("tests", "/bin/sleep 1.1; echo USER >> a; echo USER > notes")
			agent.Turn("~/scripts/tests")
		},
		"in an untracked file that is moved": func(box *agenttest.Box, agent *agenttest.Actor) {
			box.Write("api/notes", "USER\n")
			agent.Turn("mkdir docs; mv notes docs/", "echo more >> docs/notes")
		},
		"in a tracked file that is moved": func(box *agenttest.Box, agent *agenttest.Actor) {
			box.Append("api/a", "USER\n")
			agent.Turn("git mv a z")
		},
		"stashed": func(box *agenttest.Box, agent *agenttest.Actor) {
			box.Append("api/a", "USER\n")
			box.Git("api", "stash")
			agent.Turn("git stash pop")
		},
		"at the end of a file with no last line end": func(box *agenttest.Box, agent *agenttest.Actor) {
			box.Append("api/a", "USER")
			agent.Turn(`printf '\nnext\n' >> a`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			box, agent, id := inRepository(t, "a", tenLines, "b", tenLines)
			work(box, agent)
			agent.Turn("mv b c; echo own > d")
			box.Git("api", "grep", "--untracked", "USER")
			box.Succeed("skerry", "commit", id, "-m", "Own work", "--unsure", "leave")
			if commit := box.Git("api", "show"); strings.Contains(commit, "USER") {
				t.Errorf("the commit is %s", commit)
			}
			contains(t, box.Git("api", "show", "--name-status"), "b\tc", "A\td")
		})
	}
}

func TestACommitIsTakenBackIfAHookAddsTheUsersLines(t *testing.T) {
	box, agent, id := inRepository(t, "a", tenLines)
	box.Append("api/a", "USER\n")
	agent.Turn("sed -i 's/^1$/one/' a")
	hook(box, "pre-commit", "git add a")
	before := box.Git("api", "status", "--porcelain=v2", "--branch")
	fails(t, box.Run("skerry", "commit", id, "-m", "Spell out"), "taken back")
	same(t, "the checkout", box.Git("api", "status", "--porcelain=v2", "--branch"), before)
}

func TestASessionIsAskedAboutEarlierWorkInItsWorktreeAndCannotMergeWithoutIt(t *testing.T) {
	box := project(t)
	box.StartSkerry("serve")
	first := startWorker(box)
	first.Turn("echo library > b")
	second := box.Actor("claude-code", "cleared", first.Folder)
	second.Turn("echo use > c")
	var id string
	for _, row := range box.Status().Sessions {
		if row.ID != first.id {
			id = row.ID
		}
	}
	contains(t, box.Run("skerry", "commit", id, "-m", "Use it").Err, "+library", "--unsure")
	box.Succeed("skerry", "commit", id, "-m", "Use it", "--unsure", "leave")
	fails(t, box.Run("skerry", "merge", id), "not committed, in b")
}
