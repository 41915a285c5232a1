package cli_test

import (
	"strings"
	"testing"

	"skerry/test/agenttest"
)

// withSession starts Skerry, and a session that is about to work in a repository of these files.
func withSession(t *testing.T, files ...string) (box *agenttest.Box, agent *agenttest.Actor, id string) {
	box, _ = serving(t)
	box.Commit("api", files...)
	agent = box.Actor("claude-code", "s", "api")
	agent.Send("SessionStart")
	return box, agent, box.Status().Sessions[0].ID[:6]
}

func TestARestoreThatLeavesFilesOutFailsAndOneThatIsRepeatedNamesTheEarlierTurn(t *testing.T) {
	box, agent, id := withSession(t, "a", "0\n", "b", "0\n", "c", "0\n")
	agent.Turn("echo 1 > a")
	agent.Turn("echo 2 > b; echo 2 > c")
	box.Write("api/c", "by hand\n")
	partly := box.Run("skerry", "restore", id, "--last")
	fails(t, partly, "Left out c")
	contains(t, partly.Out, "Put back  b", "Restored 1 file")
	box.Succeed("skerry", "restore", id, "--last", "--force")

	again := box.Run("skerry", "restore", id, "--last")
	fails(t, again, "Turn 2 has already been undone")
	contains(t, again.Err, "Turn 1 · Do some work", "skerry restore "+id+" --turn 1")
	if box.Read("api/a") != "1\n" {
		t.Error("the earlier turn was undone unasked")
	}
}

func TestPulledFilesAreListedApartCommitsAreNamedAndAnotherBranchStopsARestore(t *testing.T) {
	box, agent, id := withSession(t, "ours", "0\n", "theirs", "0\n")
	box.Succeed("git", "clone", "-q", "api", "remote")
	box.Commit("remote", "theirs", "colleague\n")
	agent.Turn(
		"git pull -q ../remote main",
		"echo 1 > ours; git -c user.name=A -c user.email=a@example.com commit -qam 'Our work'",
	)
	changes := box.Succeed("skerry", "changes", id)
	contains(t, changes, "\nCame with a pull, a switch or a rebase\nEdited  theirs", "as they are", "Our work")

	box.Git("api", "switch", "-qc", "other")
	fails(t, box.Run("skerry", "restore", id, "--last"), "Turn 1 was made on the branch main")
	contains(t, box.Succeed("skerry", "changes", id, "--json"), `"moved":"Turn 1 was made`)
	forced := box.Run("skerry", "restore", id, "--last", "--force")
	fails(t, forced, "only followed a pull")
	contains(t, forced.Out, "Our work")
	if box.Read("api/ours")+box.Read("api/theirs") != "0\ncolleague\n" {
		t.Errorf("the files are %q", box.FolderState("api"))
	}
}

func TestATurnThatNeverEndedIsClosedFromTheCommandLine(t *testing.T) {
	box, agent, id := withSession(t, "a", "0")
	agent.Prompt("Work")
	agent.Write("a", "1")
	fails(t, box.Run("skerry", "restore", id, "--last"), "add --close")
	box.Succeed("skerry", "restore", id, "--last", "--close")
	if box.Read("api/a") != "0" {
		t.Error("it was not restored")
	}
}

func TestANameThatIsNotUTF8IsChosenAsItIsOrAsItIsListed(t *testing.T) {
	box, agent, id := withSession(t, "caf\xe9", "1", "caf\xe8", "2", "caf\xea", "3", "old\xff", "moved")
	before := box.FolderState("api")
	agent.Turn("rm caf*; mv old* new")
	contains(t, box.Succeed("skerry", "changes", id), `caf\xe9`, `old\xff → new`)
	box.Succeed("skerry", "restore", id, "caf\xe9", `caf\xe8`, "old\xff")
	delete(before, "caf\xea")
	box.Matches("api", before)
}

func TestChangesThatAreNotCoveredFailARestoreAndNeverLetAnEarlierTurnPassForTheLast(t *testing.T) {
	box, agent, id := withSession(t, ".gitignore", "*.db\nbuild/\n", "a", "0\n")
	box.Write("api/one.db", strings.Repeat("x", 2<<20))
	box.Write("api/two.db", strings.Repeat("x", 2<<20))
	agent.Turn("mv a b")
	agent.Turn("mkdir build; echo 1 > build/app")
	contains(t, box.Succeed("skerry", "restore", id, "--last", "--dry-run"), "Move back  b → a")

	agent.Turn("rm one.db")
	refused := box.Run("skerry", "restore", id, "--last")
	fails(t, refused, "cannot put them back: one.db")
	contains(t, refused.Err, "--turn 1")
	if !box.Has("api/b") {
		t.Error("an earlier turn was undone unasked")
	}

	agent.Turn("echo 1 >> b; rm two.db")
	partly := box.Run("skerry", "restore", id, "--last")
	contains(t, partly.Out, "Put back  b", "two.db")
	if partly.Status == 0 {
		t.Error("it passed for a whole restore")
	}
}
