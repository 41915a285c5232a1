package checkpoint_test

import (
	"os"
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

const asSomeone = "git -c user.name=Agent -c user.email=agent@example.com "

// withColleague returns a project whose remote has a commit that changes the files "theirs" and "both", and adds the
// file "added".
func withColleague(t *testing.T) scene {
	s := inGit(t, "ours", "0\n", "theirs", "0\n", "both", "0\n")
	s.Succeed("git", "clone", "-q", "api", "remote")
	s.Commit("remote", "theirs", "colleague\n", "both", "colleague\n", "added", "colleague\n")
	return s
}

func TestFilesThatOnlyFollowedHeadAreListedApartAndLeftOut(t *testing.T) {
	s := withColleague(t)
	s.agent.Turn("git pull -q ../remote main", "echo 1 >> ours; echo 1 >> both")
	s.lists(s.changed(1), "edit both ?mixed, edit ours, create added ?followed, edit theirs ?followed")
	if files := s.Session("ours").Evidence.Files; files != 2 {
		t.Errorf("the evidence has %d files", files)
	}
	s.undo(1)
	s.holds("ours", "0\n")
	s.holds("theirs", "colleague\n")
	s.says(s.Git("api", "status", "--short"), " M both")
	if status := s.Git("api", "status", "--short"); strings.Count(status, "\n") != 1 {
		t.Errorf("the status is %q", status)
	}
}

func TestWhatATurnCommittedIsItsOwnAlsoAfterARebase(t *testing.T) {
	s := withColleague(t)
	s.agent.Turn("echo 1 >> ours; "+asSomeone+"commit -qam 'Our work'", asSomeone+"pull -q --rebase ../remote main")
	set := s.changed(1)
	s.lists(set, "edit ours, create added ?followed, edit both ?followed, edit theirs ?followed")
	s.says(set.Commits, "Our work")
	head := s.Git("api", "rev-parse", "HEAD")
	s.undo(1)
	if s.Git("api", "rev-parse", "HEAD") != head || s.Git("api", "status", "--short") != " M ours\n" {
		t.Errorf("the status is %q", s.Git("api", "status", "--short"))
	}
}

func TestUncommittedWorkThatAResetDroppedIsNotTakenForFollowingHead(t *testing.T) {
	s := withColleague(t)
	s.Write("api/theirs", "my edit\n")
	s.Write("api/ours", "my edit\n")
	s.agent.Turn("git fetch -q ../remote main && git reset -q --hard FETCH_HEAD")
	s.lists(s.changed(1), "edit ours, edit theirs ?mixed, create added ?followed, edit both ?followed")
}

func TestARestoreStopsAfterASwitchAPullARebaseOrAStash(t *testing.T) {
	for reason, commands := range map[string][]string{
		"on the branch main": {"commit -qam Work", "switch -qc other"},
		"pull":               {"pull -q ../remote main"},
		"rebase":             {"commit -qam Work", "fetch -q ../remote main", "rebase -q FETCH_HEAD"},
		"stash":              {"stash -q -- both"},
	} {
		s := withColleague(t)
		s.agent.Turn("echo 1 >> ours")
		action := core.NewRestore(s.scope(1), s.changed(1).Files, core.ChangedFile.Restorable)
		if reason == "stash" {
			s.Write("api/both", "mine")
		}
		for _, command := range commands {
			s.Git("api", strings.Fields(command)...)
		}
		s.says(s.changed(1).Moved, reason)
		s.lists(s.changed(0), "edit ours ?git")
		s.says(s.Do(action), reason)
		s.holds("ours", "0\n1\n")
	}
}

func TestACommitOrAVisitToAnotherBranchDoesNotStopARestore(t *testing.T) {
	s := withColleague(t)
	agenttest.Must(t, os.Remove(s.Path("api/ours")))
	s.Git("api", "restore", "ours") // so that it has the mode which git gives it
	s.agent.Turn("git switch -qc feature; echo 1 >> ours; git add ours")
	s.changed(1)
	s.Git("api", "commit", "-qam", "Work")
	s.Git("api", "switch", "-q", "main")
	s.Git("api", "switch", "-q", "feature")
	s.lists(s.changed(1), "edit ours")
	s.undo(1)
	if status := s.Git("api", "status", "--short"); status != " M ours\n" {
		t.Errorf("the status is %q", status)
	}
}

func TestWhatATurnStagedIsPutBackAndWhatTheUserStagedIsNot(t *testing.T) {
	s := inGit(t, "README.md", "text\n", "partly", "0\n", "dirty", "0\n", "users", "0\n")
	s.Write("api/partly", "staged\n")
	s.Git("api", "add", "partly")
	for _, name := range []string{"partly", "dirty", "users"} {
		s.Write("api/"+name, "not staged\n")
	}
	s.agent.Prompt("Rename")
	s.Git("api", "add", "users")
	before := s.Git("api", "ls-files", "--stage")
	s.agent.Run("git mv README.md DOCS.md; git add partly dirty")
	s.agent.Finish("Done.")
	after := s.Git("api", "ls-files", "--stage")

	s.lists(s.changed(1), "rename DOCS.md, edit dirty, edit partly")
	s.undo(1)
	if got := s.Git("api", "ls-files", "--stage"); got != before {
		t.Errorf("the index is\n%swant\n%s", got, before)
	}
	s.holds("dirty", "not staged\n")
	s.lists(s.changed(0), "")
	s.undo(2)
	if got := s.Git("api", "ls-files", "--stage"); got != after {
		t.Errorf("after undoing the restore, the index is\n%swant\n%s", got, after)
	}
}

func TestARestoreThatCannotWriteTheIndexSaysSo(t *testing.T) {
	s := inGit(t, "a", "0\n")
	s.agent.Turn("echo 1 > a; git add a")
	s.Write("api/.git/index.lock", "")
	s.says(s.Do(core.NewRestore(s.scope(1), s.changed(1).Files, core.ChangedFile.Restorable)), "index.lock")
	if s.changed(1).Files[0].Restored {
		t.Error("it passes for restored")
	}
}

func TestATurnFollowsItsSessionIntoAWorktree(t *testing.T) {
	s := inGit(t, "a", "0", "b", "0")
	s.agent.Prompt("Work")
	s.agent.Write("a", "in the main checkout")
	s.agent.Run("git worktree add -q -b side .claude/worktrees/side")
	inside := s.Actor("claude-code", "ours", "api/.claude/worktrees/side")
	inside.Send("PostToolUse", agenttest.Fields{"tool_name": "EnterWorktree", "tool_input": agenttest.Fields{}})
	inside.Run("echo 1 > b; git add b")
	inside.Finish("Done.")

	set := s.changed(1)
	s.lists(set, "edit b, edit "+s.Path("api/a"))
	if len(set.Turns) != 1 || set.Turns[0].State != core.TurnWhole {
		t.Errorf("the turns are %+v", set.Turns)
	}
	s.undo(1)
	s.holds("a", "0")
	if status := s.Git(inside.Folder, "status", "--short"); status != "" {
		t.Errorf("the worktree's status is %q", status)
	}
}

func TestAMergeThatIsNotCommittedIsStillTheColleaguesWork(t *testing.T) {
	for _, pull := range []string{"pull -q --no-rebase", "pull -q --rebase"} {
		s := withColleague(t)
		s.Commit("api", "both", "mine\n")
		s.agent.Turn(asSomeone+pull+" ../remote main || true", "echo 1 >> ours")
		s.lists(s.changed(1), "edit both ?mixed, edit ours, create added ?followed, edit theirs ?followed")
		s.undo(1)
		s.holds("ours", "0\n")
		s.holds("theirs", "colleague\n")

		s.agent.Turn("echo resolved > both")
		s.lists(s.changed(3), "edit both")
	}
}

func TestWhatACommitsHookRewritesIsTheTurnsOwn(t *testing.T) {
	s := inGit(t, "a", "0\n")
	s.Write("api/.git/hooks/pre-commit", "#!/bin/sh\necho formatted >> a\n")
	agenttest.Must(t, os.Chmod(s.Path("api/.git/hooks/pre-commit"), 0o700))
	s.agent.Turn("echo 1 >> a", asSomeone+"commit -qam Work")
	s.holds("a", "0\n1\nformatted\n")
	s.lists(s.changed(1), "edit a")
}
