package cli_test

import (
	"os"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func withRemote(t *testing.T) *agenttest.Box {
	box := project(t)
	box.Git("api", "clone", "--bare", ".", box.Path("remote.git"))
	box.Git("api", "remote", "add", "origin", box.Path("remote.git"))
	box.Git("api", "push", "--set-upstream", "origin", "main")
	return box
}

func TestASquashLeavesTheRemotesCommitsTheirOwnAndCanBeRepeated(t *testing.T) {
	box := withRemote(t)
	box.Commit("api", "theirs", "x\n")
	box.Git("api", "push")
	box.Git("api", "reset", "--hard", "HEAD^")
	box.StartSkerry("serve")
	w := startWorker(box, "--base", "origin/main")
	w.commits("sed -i 's/^1$/one/' a")
	box.Commit("api", "mine", "x\n")
	fails(t, box.Run("skerry", "merge", w.id, "--squash"), "Pull first")
	box.Git("api", "reset", "--hard", "HEAD^")
	box.Succeed("skerry", "merge", w.id, "--squash", "-m", "First")
	same(t, "the commit", box.Git("api", "show", "--format=", "--name-only"), "a\n")
	same(t, "its parent", box.Git("api", "rev-parse", "HEAD^"), box.Git("api", "rev-parse", "origin/main"))

	w.commits("sed -i 's/^one$/uno/' a")
	hook(box, "pre-merge-commit", "git diff --cached > ~/seen")
	box.Succeed("skerry", "merge", w.id, "--squash")
	contains(t, box.Read("seen"), "-one\n+uno\n")
	same(t, "the file", box.Read("api/a"), strings.Replace(tenLines, "1\n", "uno\n", 1))
	box.Succeed("skerry", "end", w.id)
	nothingIsLeft(box)
}

func TestAPushDoesNotPublishTheBasesPrivateCommits(t *testing.T) {
	box := withRemote(t)
	box.StartSkerry("serve")
	merged := startWorker(box)
	merged.commits("echo merged > c")
	box.Succeed("skerry", "merge", merged.id)
	next := startWorker(box)
	next.commits("echo next > d")
	box.Succeed("skerry", "pr", next.id)

	box.Commit("api", "private", "x\n")
	w := startWorker(box)
	w.commits("echo new > b")
	fails(t, box.Run("skerry", "pr", w.id), "have not pushed")
	same(t, "the remote's log", box.Git("api", "log", "--remotes", "--", "private"), "")
}

func TestAWorktreeOutlastsItsBaseANewNameAndItsOwnFolder(t *testing.T) {
	box := project(t)
	box.Git("api", "branch", "feature")
	box.StartSkerry("serve")
	renamed := startWorker(box, "--base", "feature")
	deleted := startWorker(box)
	box.Git("api", "branch", "--delete", "feature")
	renamed.commits("git branch -m fix; echo new > b")
	deleted.commits("echo new > c")
	box.Succeed("skerry", "merge", renamed.id)
	box.Succeed("skerry", "merge", deleted.id)
	agenttest.Must(t, os.RemoveAll(box.Path(deleted.Folder)))
	box.Succeed("skerry", "end", renamed.id)
	box.Succeed("skerry", "end", deleted.id)
	same(t, "the files", box.Read("api/b")+box.Read("api/c"), "new\nnew\n")
	nothingIsLeft(box)
}

func TestASecondSetUpDoesNotMakeAnEditedFileItsOwn(t *testing.T) {
	box := project(t)
	box.Succeed("skerry", "project", "set", "api", "setup", "echo PORT=$SKERRY_PORT >> .env")
	box.StartSkerry("serve")
	w := startWorker(box)
	box.Append(w.Folder+"/.env", "PRECIOUS=1\n")
	box.Succeed("skerry", "run", w.id, "setup")
	contains(t, box.Run("skerry", "end", w.id).Err, "ignored file that was edited")
	contains(t, box.Read(w.Folder+"/.env"), "PRECIOUS")
}

func TestABrokenSettingsFileDoesNotLetAMergeSkipItsCheck(t *testing.T) {
	box := project(t)
	box.Succeed("skerry", "project", "set", "api", "check", "false")
	box.Write(".skerry/config.toml", "theme = 7\n"+box.Read(".skerry/config.toml"))
	box.StartSkerry("serve")
	w := startWorker(box)
	w.commits("echo new > b")
	fails(t, box.Run("skerry", "merge", w.id), "config.toml")
	fails(t, box.Run("skerry", "project", "show", "api"), "config.toml")
	if box.Has("api/b") {
		t.Error("the work was merged")
	}
}
