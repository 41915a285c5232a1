package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
)

// A worker is a launched session in a worktree, with an actor that does its work.
type worker struct {
	*agenttest.Actor
	id, branch string
}

func rowOf(box *agenttest.Box, id string) agenttest.Session {
	rows := box.Status().Sessions
	return rows[slices.IndexFunc(rows, func(row agenttest.Session) bool { return row.ID == id })]
}

func workerOf(box *agenttest.Box, id string) worker {
	folder := filepath.Base(rowOf(box, id).Cwd)
	agenttest.Eventually(box.T, "the agent has started", func() bool { return box.Has(folder + ".native") })
	actor := box.Actor("claude-code", box.Read(folder+".native"), folder)
	return worker{Actor: actor, id: id, branch: strings.TrimSpace(box.Git(folder, "branch", "--show-current"))}
}

func startWorker(box *agenttest.Box, flags ...string) worker {
	return workerOf(box, box.Launch(slices.Concat([]string{"claude-code", "--in", "api", "--worktree"}, flags)...))
}

// commits has the worker run a command in a turn, and commits what that changes.
func (w worker) commits(line string) {
	w.Turn(line)
	w.Box.Succeed("skerry", "commit", w.id, "-m", line)
}

func project(t *testing.T) *agenttest.Box {
	box := newBox(t)
	box.BeCommitter()
	box.Script("claude", `env > "$PWD.env"; printf %s "$2" > "$PWD.new"; /bin/mv "$PWD.new" "$PWD.native"; `+fakeClaude)
	box.Commit("api", "a", tenLines, "package-lock.json", "{}", ".gitignore", ".env*\nnode_modules\n*.local\n")
	return box
}

func nothingIsLeft(box *agenttest.Box) {
	box.T.Helper()
	same(box.T.(*testing.T), "the list of branches", box.Git("api", "branch", "--list", "skerry/*"), "")
	if trees := box.Git("api", "worktree", "list"); strings.Count(trees, "\n") != 1 {
		box.T.Errorf("the worktrees are %s", trees)
	}
}

func TestAWorktreeIsSetUpBeforeItsAgentAndAFailureKeepsTheTask(t *testing.T) {
	box := project(t)
	box.Write("api/.worktreeinclude", "\ufeff# for worktrees\r\n.env\r\n*.local\r\n!big.local\r\nuntracked\r\n")
	for _, name := range []string{".env", "deep/my.local", "big.local", "untracked"} {
		box.Write("api/"+name, "KEY=1\n")
	}
	const setup = `cat .env; echo "port $SKERRY_PORT of $SKERRY_ROOT"; test -e ~/mended && echo made > made.local`
	box.Succeed("skerry", "project", "set", "api", "setup", setup)
	skerry := box.StartSkerry("serve")
	result := box.Run("skerry", "start", "claude-code", "--in", "api", "--worktree", "--", "Fix it")
	fails(t, result, "The task is kept")
	contains(t, result.Err, "KEY=1", "of "+box.Path("api"))
	id := strings.TrimSpace(result.Out)
	if row := rowOf(box, id); row.State != "failed" || box.Has("args") {
		t.Fatalf("the agent has started, or its row is %+v", row)
	}

	skerry.Stop(syscall.SIGKILL)
	box.StartSkerry("serve")
	box.Write("mended", "")
	again := box.Run("skerry", "run", id, "setup")
	first := workerOf(box, id)
	port := strings.Fields(strings.Split(again.Err, "port ")[1])[0]
	contains(t, box.Read(first.Folder+".env"), "SKERRY_PORT="+port+"\n", "SKERRY_ROOT="+box.Path("api")+"\n")
	agenttest.Eventually(
		t,
		"the task has come",
		func() bool { return box.Has("args") && slices.Contains(argsOf(box), "Fix it") },
	)
	if !box.Has(first.Folder+"/deep/my.local") || box.Has(first.Folder+"/big.local") ||
		box.Has(first.Folder+"/untracked") {
		t.Errorf("the worktree has %v", box.FolderState(first.Folder))
	}
	second := startWorker(box)
	if strings.Contains(box.Read(second.Folder+".env"), "SKERRY_PORT="+port+"\n") || len(box.Status().Sessions) != 2 {
		t.Errorf("the ports are the same, or the rows are %+v", box.Status().Sessions)
	}

	box.Succeed("skerry", "project", "set", first.Folder, "run", "sleep 600 & echo $! > ~/server; wait")
	same(t, "the link", box.Succeed("skerry", "run", id), "http://localhost:"+port+"\n")
	server := processIn(box, "server")
	box.Write(first.Folder+"/node_modules/left/index.js", "cache")
	box.Write(second.Folder+"/.env", "KEY=edited\n")
	box.Succeed("skerry", "end", id)
	contains(t, box.Run("skerry", "end", second.id).Err, "ignored file that was edited, .env")
	if box.Has(first.Folder) || !server.Ended() {
		t.Error("the worktree or its server is left")
	}
	contains(t, box.Succeed("skerry", "worktrees", "--clean"), second.Folder, " B ", ".env")
	box.Write(second.Folder+"/.env", "KEY=1\n")
	contains(t, box.Succeed("skerry", "worktrees", "--clean"), "no leftover")
	nothingIsLeft(box)
}

func TestASetUpEndsWithItsSessionAndDoesNotOutliveAKill(t *testing.T) {
	box := project(t)
	box.Succeed("skerry", "project", "set", "api", "setup", "echo $$ > ~/setup; sleep 600")
	skerry := box.StartSkerry("serve")
	box.Start(box.Command("skerry", "start", "claude-code", "--in", "api", "--worktree", "--", "Fix it"))
	orphan := processIn(box, "setup")
	row := box.UntilStates("working")[0]
	contains(t, row.Status, "Setting up")
	skerry.Stop(syscall.SIGKILL)
	box.StartSkerry("serve")
	contains(t, box.UntilStates("failed")[0].Result, "stopped before")
	agenttest.Must(t, os.Remove(box.Path("setup")))
	box.Start(box.Command("skerry", "run", row.ID, "setup"))
	second := processIn(box, "setup")
	box.Succeed("skerry", "end", row.ID)
	if !orphan.Ended() || !second.Ended() || box.Has("args") {
		t.Error("a set-up still runs, or the agent has started")
	}
	nothingIsLeft(box)
}

func TestAWorktreeStartsFromABaseOrABranchAndIsOfferedEnvFilesAndASetUp(t *testing.T) {
	box := project(t)
	box.Write("api/.env.local", "KEY=1\n")
	box.Git("api", "branch", "develop")
	box.Commit("api", "later", "x")
	box.StartSkerry("serve")
	result := box.Run("skerry", "start", "claude-code", "--in", "api", "--worktree", "--base", "develop")
	contains(t, result.Err, ".env.local", "npm ci")
	based := workerOf(box, strings.TrimSpace(result.Out))
	if box.Has(based.Folder+"/later") || box.Has(based.Folder+"/.env.local") {
		t.Errorf("the worktree has %v", box.FolderState(based.Folder))
	}
	based.commits("echo more >> a")
	box.Succeed("skerry", "merge", based.id)
	contains(t, box.Git("api", "show", "develop:a"), "more")
	box.Succeed("skerry", "end", based.id)

	borrowed := startWorker(box, "--branch", "develop", "--copy-env")
	same(t, "the copy", borrowed.branch+box.Read(borrowed.Folder+"/.env.local"), "developKEY=1\n")
	box.Succeed("skerry", "merge", borrowed.id)
	box.Succeed("skerry", "end", borrowed.id)
	box.Git("api", "rev-parse", "develop")
	refusals := map[string]string{"--base=--orphan": "no branch", "--branch=-f": "no branch", "--pr=x": "not the number"}
	for flag, says := range refusals {
		fails(t, box.Run("skerry", "start", "claude-code", "--in", "api", "--worktree", flag), says)
	}
	fails(t, box.Run("skerry", "start", "claude-code,nobody", "--in", "api", "--worktree"), "nobody")
	fails(t, box.Run("skerry", "start", "claude-code,claude-code", "--in", "api"), "--worktree")
	nothingIsLeft(box)
}

func TestAMergeThatCannotBeMadeLeavesEverythingUntouched(t *testing.T) {
	box := project(t)
	box.StartSkerry("serve")
	w := startWorker(box)
	w.Turn("sed -i 's/^1$/one/' a")
	fails(t, box.Run("skerry", "merge", w.id), "not committed")
	box.Succeed("skerry", "commit", w.id, "-m", "Spell out")
	w.commits("echo new > b")
	refused := func(why string, flags ...string) {
		t.Helper()
		before := box.FolderState("api")
		state := func() string { return box.Git("api", "status", "--porcelain=v2", "--branch") }
		was := state()
		fails(t, box.Run("skerry", append([]string{"merge", w.id}, flags...)...), why)
		box.Matches("api", before)
		same(t, "the main checkout", state(), was)
	}
	box.Write("api/b", "the user's\n")
	refused("in the way: b")
	agenttest.Must(t, os.Remove(box.Path("api/b")))
	box.Succeed("skerry", "project", "set", "api", "check", "skerry merge "+w.id+"; echo 2 tests fail; exit 1")
	refused("2 tests fail")
	contains(t, box.Succeed("skerry", "branch", w.id), "agent") // the check may not merge
	box.Succeed("skerry", "project", "set", "api", "check", "true")
	hook(box, "commit-msg", "echo needs a ticket; exit 1")
	refused("needs a ticket", "--squash")
	hook(box, "commit-msg", "true")
	box.Commit("api", "a", strings.Replace(tenLines, "1\n", "uno\n", 1))
	refused("conflict with main in a")

	box.Succeed("skerry", "merge", w.id, "--resolve")
	contains(t, w.Prompt("Go on")+w.Finish("Merging."), "Merge the base into your branch", "UNTRUSTED")
	w.Run("git merge -q -X ours main")
	w.Finish("Resolved.")
	box.Write("api/staged", "x")
	box.Git("api", "add", "staged")
	box.Append("api/package-lock.json", "unstaged")
	box.Succeed("skerry", "merge", w.id, "--squash")
	same(t, "the status", box.Git("api", "status", "--short"), " M package-lock.json\nA  staged\n")
	same(t, "the commit", box.Git("api", "show", "--format=", "--name-only"), "a\nb\n")
	box.Commit("api", "a", "rewritten since\n")
	box.Succeed("skerry", "end", w.id)
	nothingIsLeft(box)
}

func TestEndingRemovesARebasedWorktreeButNoLaterWork(t *testing.T) {
	box := project(t)
	box.StartSkerry("serve")
	w := startWorker(box)
	w.commits("echo one > b")
	w.commits("echo two >> b")
	contains(t, box.Succeed("skerry", "changes", w.id, "--branch", "--diff"), "+one\n", "+two\n")
	box.Commit("api", "c", "x")
	box.Git("api", "cherry-pick", "main.."+w.branch)
	w.commits("sed -i 's/two/  two/' b")
	contains(t, box.Run("skerry", "end", w.id).Err, "no other branch")
	box.Git("api", "cherry-pick", w.branch)
	box.Succeed("skerry", "end", w.id)
	nothingIsLeft(box)
}

func TestTwoWorktreesThatWouldConflictAreWarnedOfWithoutAWriteToTheRepository(t *testing.T) {
	box := project(t)
	box.StartSkerry("serve")
	first := startWorker(box, "--", "First")
	second := startWorker(box, "--", "Second")
	objects := box.Git("api", "count-objects")
	first.Turn("sed -i 's/^1$/one/' a; echo x > b")
	second.Turn("sed -i 's/^9$/nine/' a; echo y > b")
	box.Until("there is a warning", func(s agenttest.Status) bool {
		return len(s.Sessions[0].Notes)+len(s.Sessions[1].Notes) > 0
	})
	contains(t, box.Succeed("skerry", "branch", first.id), "would conflict with that of “Second”, in b.")
	same(t, "the count of objects", box.Git("api", "count-objects"), objects)
}

func TestOfSeveralAttemptsOneIsKeptAndAnotherComesBackWhole(t *testing.T) {
	box := project(t)
	box.Succeed("skerry", "project", "set", "api", "check", "test -e kept")
	box.StartSkerry("serve")
	ids := strings.Fields(
		box.Succeed("skerry", "start", "claude-code,claude-code", "--in", "api", "--worktree", "--", "Try"),
	)
	kept := workerOf(box, ids[0])
	other := workerOf(box, ids[1])
	kept.Turn("echo 1 > kept")
	other.commits("echo committed > b")
	other.Turn("echo untracked > c; rm a")
	box.Succeed("skerry", "run", kept.id, "check")
	fails(t, box.Run("skerry", "run", other.id, "check"), "check command failed")
	contains(t, box.Succeed("skerry", "compare", kept.id), "1 file", "3 files", "Passed", "Failed")
	state := func() string { return box.Git(other.Folder, "status", "--porcelain=v2", "--branch") }
	before := state()
	box.Succeed("skerry", "keep", kept.id)
	if box.Has(other.Folder) || rowOf(box, other.id).State != "ended" {
		t.Fatal("the other attempt is still there")
	}
	contains(t, box.Succeed("skerry", "worktrees", "--clean"), "Discarded")
	box.Succeed("skerry", "recover", other.id)
	same(t, "the worktree", state()+box.Read(other.Folder+"/c"), before+"untracked\n")
	box.Succeed("skerry", "keep", kept.id)
	box.Succeed("skerry", "worktrees", "--remove", other.Folder)
	same(t, "the list of refs", box.Git("api", "for-each-ref", "refs/skerry"), "")
}

func TestAMergeWaitsForAHunkOfUnsureAuthorButNotForANewSecret(t *testing.T) {
	box := project(t)
	box.StartSkerry("serve")
	w := startWorker(box)
	w.commits("echo new > b")
	w.Turn("sed -i 's/^9$/nine/' a", "echo KEY=1 > deploy.pem")
	box.Write(w.Folder+"/a", strings.Replace(tenLines, "9\n", "nine, reworded\n", 1))
	fails(t, box.Run("skerry", "merge", w.id), "not committed")
	box.Write(w.Folder+"/a", tenLines)
	box.Succeed("skerry", "merge", w.id)
	same(t, "the commit", box.Git("api", "show", "--format=", "--name-only"), "b\n")
}

func TestAWorktreeGoesOnlyOnceItsSubmodulesHoldNoWork(t *testing.T) {
	box := project(t)
	box.Commit("library", "code", "1\n")
	box.Git("api", "-c", "protocol.file.allow=always", "submodule", "add", box.Path("library"), "library")
	box.Git("api", "commit", "-m", "Use the library")
	box.StartSkerry("serve")
	ids := strings.Fields(box.Succeed("skerry", "start", "claude-code,claude-code", "--in", "api", "--worktree"))
	other := workerOf(box, ids[1])
	box.Git(other.Folder, "-c", "protocol.file.allow=always", "submodule", "update", "--init")
	box.Git(other.Folder+"/library", "commit", "--allow-empty", "-m", "Nowhere else")
	box.Git(other.Folder, "commit", "--all", "-m", "Move the library on")
	fails(t, box.Run("skerry", "keep", ids[0]), "submodules")
	contains(t, box.Git(other.Folder+"/library", "log", "-1"), "Nowhere else")

	box.Git(other.Folder, "reset", "--hard", "--recurse-submodules", "HEAD^")
	box.Write(other.Folder+"/library/code", "stashed\n")
	box.Git(other.Folder+"/library", "stash")
	contains(t, box.Run("skerry", "end", other.id).Err, "submodules")
	box.Git(other.Folder+"/library", "stash", "drop")
	box.Succeed("skerry", "worktrees", "--remove", other.Folder)
	box.Succeed("skerry", "end", ids[0])
	nothingIsLeft(box)
}
