//go:build agents

package real_test

import (
	"encoding/json"
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

// changedFiles returns the paths of a session's changed files. Any doubt about a file is appended to its path.
func (w *world) changedFiles(session string) (paths []string) {
	var report struct{ Files []core.ChangedFile }
	agenttest.Must(w.T, json.Unmarshal([]byte(w.Succeed("skerry", "changes", session, "--json")), &report))
	for _, f := range report.Files {
		paths = append(paths, f.Path+string(f.Doubt))
	}
	return paths
}

func TestChangesAndUndoFollowClaudeIntoAWorktree(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", claudeCode.name)
	w.Commit("api", "notes.txt", "alpha\n", "main.txt", "one\n")
	w.StartSkerry("serve")
	w.Watch()
	const inside = ".claude/worktrees/side/"
	replies := []reply{claudeRuns("echo two >> main.txt"), {Tool: "EnterWorktree", Input: fields{"name": "side"}}}
	replies = append(replies, w.edits(claudeCode, inside+"notes.txt", "alpha", "beta")...)
	w.model.On("work on the side", append(replies, claudeRuns("echo made > made.txt"), says("Changed."))...)
	w.claude().Submit("work on the side")
	id := w.allowUntil("done")[0].ID
	if w.Read("api/"+inside+"notes.txt") != "beta\n" || !w.Has("api/"+inside+"made.txt") {
		t.Fatalf("the agent did not work in a worktree: %q", w.FolderState("api"))
	}

	got := strings.Join(w.changedFiles(id), ", ")
	want := "made.txt, notes.txt, " + w.Path("api/main.txt")
	if got != want {
		t.Errorf("the changes are %s, not %s", got, want)
	}
	if status := w.Succeed("skerry", "status", "--json"); !strings.Contains(status, `"branch":"worktree-side"`) {
		t.Errorf("the status is %s", status)
	}
	if said := w.Succeed("skerry", "restore", id, "--last"); strings.Contains(said, "not covered") {
		t.Errorf("it says:\n%s", said)
	}
	if status := w.Git("api/"+inside, "status", "--short"); status != "" || w.Read("api/main.txt") != "one\n" {
		t.Errorf("the files are %q", w.FolderState("api"))
	}
}

func TestClaudesPlanIsNotItsChangeAndItsBriefHasAnAnswerFromItsTerminal(t *testing.T) {
	w := newWorld(t)
	w.Succeed("skerry", "connect", claudeCode.name)
	w.StartSkerry("serve")
	w.Watch()
	enterPlanMode := reply{Tool: "EnterPlanMode", Input: fields{}}
	w.model.On("plan the trip", claudeAsksBird, enterPlanMode, w.claudeWritesPlan(), says("There is a plan."))
	terminal := w.claude()
	terminal.Submit("plan the trip")
	terminal.Shows("Glides")
	w.UntilRequests(1)
	terminal.Press("2")
	session := w.UntilStates("done")[0]

	if len(w.FolderState(".claude/plans")) != 1 {
		t.Fatal("it wrote no plan")
	}
	if changed := w.changedFiles(session.ID); len(changed) > 0 || session.Evidence.Files > 0 {
		t.Errorf("the changes are %q, and the evidence is %+v", changed, session.Evidence)
	}
	brief := w.Succeed("skerry", "handoff", session.ID, codex.name, "--print")
	if !strings.Contains(brief, "Asked: Which bird?\n  Answer: Fulmar\n") {
		t.Errorf("the brief is:\n%s", brief)
	}
}

func TestTheModelIsToldOfARestoreWithItsNextPrompt(t *testing.T) {
	forBoth(t, func(t *testing.T, w *world, a agent) {
		w.Commit("api", "notes.txt", "alpha\n")
		w.StartSkerry("serve")
		w.Watch()
		w.model.On("change the notes", append(w.edits(a, "notes.txt", "alpha", "beta"), says("Changed."))...)
		w.model.On("carry on", says("Carrying on."))
		terminal := a.start(w)
		terminal.Submit("change the notes")
		w.Succeed("skerry", "restore", w.allowUntil("done")[0].ID, "--last")

		const note = "The user has undone changes of turn 1"
		if w.model.Heard(note) {
			t.Error("the restore woke the agent")
		}
		terminal.Submit("carry on")
		terminal.Shows("Carrying on.")
		if !w.model.Heard(note) || !w.model.Heard(`Put back: \"notes.txt\"`) {
			t.Error("the model was not told")
		}
	})
}

func TestTheWebAppShowsMarksPulledFilesAndWarningsButNoIgnoredContent(t *testing.T) {
	w := newWorld(t)
	w.Commit("api", ".gitignore", ".local\n", "ours.txt", "0\n", "theirs.txt", "0\n")
	w.Write("api/.local", "plain words\n")
	w.Succeed("git", "clone", "-q", "api", "remote")
	w.Commit("remote", "theirs.txt", "colleague\n")
	w.StartSkerry("serve")
	w.Actor(claudeCode.name, "s", "api").Turn("git pull -q ../remote main",
		"rm .local; echo 1 > ours.txt; git -c user.name=A -c user.email=a@example.com commit -qam 'Our work'")
	w.Git("api", "switch", "-qc", "other")
	_, address := w.RunRelay("127.0.0.1:0")
	page := agenttest.NewBox(t).StartBrowser()
	page.Open(w.Pair("--relay", "http://"+address).Link)
	page.Tap("Pair")
	page.Tap("Do some work", "Changes")
	page.Shows(
		"made on the branch main",
		"There has been a switch",
		"Came with a pull",
		"stays on its own machine",
	)
	page.Tap("gaps")
	page.Shows("Our work")
	page.Check("the marks")
}
