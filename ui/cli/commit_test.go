package cli_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"skerry/test/agenttest"
)

const tenLines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"

// inRepository starts Skerry with a repository called api, and a session there that the user has started.
func inRepository(t *testing.T, files ...string) (*agenttest.Box, *agenttest.Actor, string) {
	box := newBox(t)
	box.BeCommitter()
	box.Commit("api", files...)
	box.StartSkerry("serve")
	agent := box.Actor("claude-code", "own", "api")
	agent.Send("SessionStart")
	return box, agent, box.UntilStates("idle")[0].ID
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %q, and not %q", what, got, want)
	}
}

func hook(box *agenttest.Box, name, script string) {
	box.Write("api/.git/hooks/"+name, "#!/bin/sh\n"+script+"\n")
	agenttest.Must(box.T, os.Chmod(box.Path("api/.git/hooks/"+name), 0o700))
}

// edits replaces a line as a call of the Edit tool.
func edits(agent *agenttest.Actor, name, old, replacement string) {
	path := agent.Folder + "/" + name
	input := fields{"file_path": agent.Box.Path(path), "old_string": old, "new_string": replacement}
	call := fields{"tool_name": "Edit", "tool_use_id": agent.Native + old, "tool_input": input}
	agent.Send("PreToolUse", call)
	agent.Box.Write(path, strings.Replace(agent.Box.Read(path), old+"\n", replacement+"\n", 1))
	agent.Send("PostToolUse", call)
}

func TestACommitHasOnlyTheSessionsHunksAndLeavesOthersWorkAsItWas(t *testing.T) {
	box, agent, id := inRepository(t, "shared", tenLines, "staged", "old\n", "gone", "x\n", "tool", "y\n")
	box.Write("api/shared", strings.Replace(tenLines, "2\n", "staged by the user\n", 1))
	box.Write("api/staged", "new\n")
	box.Git("api", "add", "shared", "staged")
	other := box.Actor("claude-code", "other", "api")
	agent.Prompt("Fix it")
	other.Prompt("Fix something else")
	edits(agent, "shared", "5", "own")
	edits(other, "shared", "6", "other")
	other.Write("theirs", "theirs\n")
	agent.Write("-new 'file'", "new\n")
	agent.Run("rm gone")
	agent.Run("chmod +x tool")
	fails(t, box.Run("skerry", "commit", id, "-m", "Too soon"), "still at work")
	agent.Finish("Done.")
	box.Append("api/shared", "unstaged\n")
	box.Write("api/notes", "the user's\n")
	before := box.FolderState("api")

	const message = "--amend $(touch hacked)\n\n# Not a comment"
	box.Succeed("skerry", "commit", id, "-m", message)
	same(t, "the commit", box.Git("api", "show", "--format=%an %B", "--name-status"),
		"Dev "+message+"\n\n\nA\t-new 'file'\nD\tgone\nM\tshared\nM\ttool\n")
	same(t, "the committed file", box.Git("api", "show", "HEAD:shared"), strings.Replace(tenLines, "5\n", "own\n", 1))
	same(t, "the status", box.Git("api", "status", "--short"), "MM shared\nM  staged\n?? notes\n?? theirs\n")
	contains(t, box.Git("api", "diff", "--cached", "--stat"), "2 insertions(+), 2 deletions(-)")
	box.Matches("api", before)
	fails(t, box.Run("skerry", "commit", id, "-m", "Again"), "nothing")
}

func TestACommitAsksWhereTheAuthorIsNotKnownOrAFileMayBeSecret(t *testing.T) {
	box, agent, id := inRepository(t, "a", tenLines)
	agent.Turn("sed -i 's/^1$/one/; s/^9$/nine/' a", "echo KEY=1 > .env")
	box.Write("api/a", strings.Replace(box.Read("api/a"), "nine", "nine, reworded", 1))
	result := box.Run("skerry", "commit", id, "-m", "Spell out")
	fails(t, result, "--unsure")
	contains(t, result.Err, "a:9", "+nine, reworded", ".env")
	terminal := box.OpenPane("commit", "api", "sh", "-c", "skerry commit "+id+"; cat")
	terminal.Shows(".env")
	terminal.Submit("n")
	terminal.Shows("+nine, reworded")
	terminal.Submit("y")
	terminal.Shows("Committed to main")
	same(t, "the status", box.Git("api", "status", "--short"), "?? .env\n")
}

func TestACommitFollowsLineEndingsAndWorksBeforeTheFirstCommit(t *testing.T) {
	box, agent, id := inRepository(t, ".gitattributes", "* text eol=crlf\n", "a", "1\r\n2\r\n3\r\n")
	box.Write("api/a", "user\r\n2\r\n3\r\n")
	agent.Turn(`printf 'own\r\n' >> a`)
	box.Succeed("skerry", "commit", id, "-m", "Add")
	same(t, "the committed file", box.Git("api", "show", "HEAD:a"), "1\n2\n3\nown\n")

	box.Succeed("git", "init", "-q", "-b", "main", "fresh")
	box.Write("fresh/mine", "mine\n")
	box.Actor("claude-code", "first", "fresh").Turn(`printf 'a\0b' > binary`, "touch empty", "ln -s binary link")
	box.Succeed("skerry", "commit", box.UntilStates("done", "done")[1].ID, "-m", "Begin")
	same(t, "the status", box.Git("fresh", "status", "--short"), "?? mine\n")
}

func TestTheUsersHooksAndSigningHoldAndARefusalChangesNothing(t *testing.T) {
	box, agent, id := inRepository(t, "a", "1\n")
	agent.Turn("echo own >> a")
	hook(box, "pre-commit", `skerry config set theme dark 2>&1; echo "lint says no" >&2; exit 1`)
	result := box.Run("skerry", "commit", id, "-m", "Add")
	fails(t, result, "lint says no")
	contains(t, result.Err, "agent") // the hook could not change a setting
	same(t, "the status", box.Git("api", "status", "--short"), " M a\n")

	hook(box, "pre-commit", "echo formatted >> a; git add a")
	box.Script("signer", `cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; echo made-up-signature`)
	box.Append(".gitconfig", "[commit]\ngpgsign = true\n[gpg]\nprogram = signer\n")
	box.Succeed("skerry", "commit", id, "-m", "Add")
	contains(t, box.Git("api", "cat-file", "commit", "HEAD"), "made-up-signature")
	same(t, "the status", box.Git("api", "status", "--short"), "")
}

func TestAKillInACommitLeavesNoLockAndNothingThatWouldUndoIt(t *testing.T) {
	box := newBox(t)
	box.BeCommitter()
	box.Commit("api", "a", "1\n")
	skerry := box.StartSkerry("serve")
	box.Actor("claude-code", "own", "api").Turn("echo own >> a")
	hook(box, "pre-commit", `echo $PPID > ~/git; until [ -e ~/go ]; do sleep 0.02; done`)
	box.Start(box.Command("skerry", "commit", box.UntilStates("done")[0].ID, "-m", "Add"))
	git := processIn(box, "git")
	skerry.Stop(syscall.SIGKILL)
	same(t, "the status", box.Git("api", "status", "--short"), "M  a\n")
	box.Write("go", "")
	agenttest.Eventually(t, "git has ended", git.Ended)
	same(t, "the file", box.Git("api", "show", ":a"), "1\nown\n")
	if box.Has("api/.git/index.lock") {
		t.Error("a lock is left")
	}
}

func TestCommentsFollowTheirLinesOutlastARestartAndGoAsOneMessage(t *testing.T) {
	box := newBox(t)
	box.Commit("api", "a:b", tenLines, ".gitignore", ".env")
	box.Write("api/.env", "KEY=hidden\n")
	box.Write("outside", "secret\n")
	skerry := box.StartSkerry("serve")
	agent := box.Actor("claude-code", "own", "api")
	agent.Prompt("Count")
	id := box.UntilStates("working")[0].ID
	box.Succeed("skerry", "comment", id, "a:b:7-8", "--", "--why", "$(these)?")
	box.Succeed("skerry", "comment", id, "a:b:2", "--", "Spell it out")
	box.Succeed("skerry", "comment", id, ".env:1", "--", "Rename this")
	fails(t, box.Run("skerry", "comment", id, "a:b:11", "--", "x"), "last line is 10")
	fails(t, box.Run("skerry", "comment", id, "a:b:0", "--", "x"), "not a line")
	fails(t, box.Run("skerry", "comment", id, "../outside:1", "--", "x"), "no file")
	skerry.Stop(syscall.SIGKILL)
	box.StartSkerry("serve")
	agent.Run("sed -i '1i zero' a:b; sed -i 's/^2$/two/' a:b")
	contains(t, box.Succeed("skerry", "comment", id), "a:b:3 · These lines have changed", "a:b:8-9\n")
	box.Succeed("skerry", "comment", id, "--send")
	told := agent.Finish("Done.")
	contains(t, told, `a:b:8-9\n`, "--why $(these)?", "Spell it out", "Rename this")
	if strings.Contains(told, "hidden") {
		t.Errorf("a secret was quoted: %s", told)
	}
	fails(t, box.Run("skerry", "comment", id, "--send"), "no comments")
}
