package checkpoint_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }

// A scene is a running core, and a session in the folder api.
type scene struct {
	*agenttest.Core
	agent *agenttest.Actor
}

func outsideGit(t *testing.T) scene {
	c := agenttest.StartCore(t, agents.All{})
	agenttest.Must(t, os.Mkdir(c.Path("api"), 0o700))
	s := scene{Core: c}
	s.agent = s.Actor("claude-code", "ours", "api")
	return s
}

// Actor returns an actor that sends its events straight to the core, without the hook program.
func (s scene) Actor(agent, native, folder string) *agenttest.Actor {
	actor := s.Core.Actor(agent, native, folder)
	actor.Direct = true
	return actor
}

// inGit returns a scene whose project is a repository. files are pairs of a name and its committed content.
func inGit(t *testing.T, files ...string) scene {
	s := outsideGit(t)
	s.Commit("api", files...)
	return s
}

func (s scene) scope(turn int) core.Scope {
	return core.Scope{Session: s.Session("ours").ID, Turn: turn}
}

func (s scene) changed(turn int) core.ChangeSet {
	return agenttest.Query(s.Core, core.ChangedFiles{Scope: s.scope(turn)})
}

// undo restores the files that have no doubt and no obstacle.
func (s scene) undo(turn int) {
	s.T.Helper()
	action := core.Restore{Scope: s.scope(turn)}
	for _, f := range s.changed(turn).Files {
		if f.Restorable() && f.Doubt == "" {
			action.Files = append(action.Files, f.ID)
		}
	}
	agenttest.Must(s.T, s.Do(action))
}

// lists checks a set's rows. Each row is a kind and a path, with its doubt after "?" and its obstacle after "!".
func (s scene) lists(set core.ChangeSet, want string) {
	s.T.Helper()
	var rows []string
	for _, f := range set.Files {
		row := fmt.Sprint(f.Kind, " ", f.Path)
		if f.Doubt != "" {
			row += " ?" + string(f.Doubt)
		}
		if f.Obstacle != nil {
			row += " !" + f.Obstacle.Key
		}
		rows = append(rows, row)
	}
	if got := strings.Join(rows, ", "); got != want {
		s.T.Errorf("the changes are %q, not %q", got, want)
	}
}

// says checks that the text of got contains each of the parts.
func (s scene) says(got any, parts ...string) {
	s.T.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			s.T.Errorf("%q is not in %v", part, got)
		}
	}
}

func (s scene) diffOf(scope core.Scope, path string) string {
	s.T.Helper()
	for _, f := range agenttest.Query(s.Core, core.ChangedFiles{Scope: scope}).Files {
		if f.Path == path {
			c := agenttest.Query(s.Core, core.FileDiff{Scope: scope, File: f.ID})
			return fmt.Sprintf("+%d -%d %v %s", f.Added, f.Removed, c.Remarks, c.Diff)
		}
	}
	return path + " is not listed"
}

func TestEveryKindOfChangeComesBackExactlyAndTheRestoreCanBeUndone(t *testing.T) {
	s := inGit(t,
		".gitattributes", "*.txt text eol=lf filter=loud\n",
		"crlf.txt", "committed\n",
		"binary", "a\x00b",
		"old name", "moved\n",
		"gone", "x",
		"script", "#!/bin/sh\n",
		"dir/inner", "i",
		"flat", "f",
		"-odd\n\"name*\xff", "odd",
		"empty", "",
	)
	s.Git("api", "config", "filter.loud.clean", "touch filter-ran; cat")
	s.Write("api/crlf.txt", "\xef\xbb\xbfuncommitted\r\nedit")
	s.Write("api/untracked", "mine")
	agenttest.Must(t, os.Symlink("gone", s.Path("api/link")))
	before := s.FolderState("api")
	repository := s.FolderState("api/.git")

	s.agent.Prompt("Change everything")
	s.agent.Write("crlf.txt", "replaced\n")
	const changeEverything = `printf 'c\0d' > binary; mv "old name" "new name"; rm gone untracked link
		ln -s flat link; chmod 755 script; echo full > empty
		echo changed > ./-odd*; mv dir elsewhere; echo file > dir; rm flat; mkdir -p flat/deep; echo made > flat/deep/new`
	s.agent.Run(changeEverything)
	s.agent.Finish("Changed.")
	after := s.FolderState("api")
	s.says(s.diffOf(s.scope(1), "binary"), "binary file")
	s.says(s.diffOf(s.scope(1), "script"), "from 600 to 755")
	s.says(s.diffOf(s.scope(0), "new name"), "No line has changed")
	s.says(s.diffOf(s.scope(0), "crlf.txt"), "+1 -2", "uncommitted\r\n", "+replaced\n")

	s.undo(1)
	s.Matches("api", before)
	s.lists(s.changed(0), "")
	s.undo(2)
	s.Matches("api", after)
	s.Matches("api/.git", repository)
}

func TestChangesAreListedByTurnAndInTotalAndOneFileCanBeRestored(t *testing.T) {
	s := inGit(t, "a", "1\n", "b", "1\n")
	s.agent.Turn("echo 2 >> a", "echo scratch > c")
	s.agent.Turn("echo 3 >> a; echo 2 >> b; rm c")
	s.lists(s.changed(1), "edit a ?since, create c")
	s.lists(s.changed(2), "edit a, edit b, delete c")
	total := s.changed(0)
	s.lists(total, "edit a, edit b")
	s.says(s.diffOf(s.scope(0), "a"), "+2 -0", "@@ -1,1 +1,3 @@\n 1\n+2\n+3\n")
	agenttest.Must(t, s.Do(core.Restore{Scope: s.scope(0), Files: []string{total.Files[0].ID}}))
	if s.Read("api/a") != "1\n" || s.Read("api/b") != "1\n2\n" {
		t.Errorf("the files are %q", s.FolderState("api"))
	}
}

func TestWhatSomeoneElseMayHaveChangedIsMarkedAndNeedsForce(t *testing.T) {
	s := inGit(t, "ours", "0", "later", "0", "shared", "0", "theirs", "0", "users", "0", "raced", "0")
	other := s.Actor("claude-code", "other", "api")
	s.agent.Prompt("Work")
	other.Prompt("Work too")
	s.agent.Run("echo 1 > ours; echo 1 > later")
	other.Run("echo 2 > theirs")
	other.Write("shared", "2")
	s.agent.Write("shared", "1")
	s.Write("api/raced", "the user was first")
	s.agent.Write("raced", "1")
	s.Write("api/users", "by hand")
	s.agent.Finish("Done.")
	s.changed(1)
	s.Write("api/later", "by hand")

	set := s.changed(1)
	const want = "edit later ?since, edit ours, edit raced ?user, " +
		"edit shared ?session, edit theirs ?session, edit users ?user"
	s.lists(set, want)
	before := s.FolderState("api")
	unforced := core.Restore{Scope: s.scope(1), Files: []string{set.Files[1].ID, set.Files[0].ID}}
	s.says(s.Do(unforced), "later", "changed since")
	s.Matches("api", before)
	s.undo(1)
	agenttest.Must(t, s.Do(core.Restore{Scope: s.scope(1), Forced: []string{set.Files[0].ID}}))
	if s.Read("api/ours")+s.Read("api/later")+s.Read("api/theirs")+s.Read("api/users") != "002\nby hand" {
		t.Errorf("the files are %q", s.FolderState("api"))
	}
	s.undo(3)
	if s.Read("api/later") != "by hand" {
		t.Error("a forced restore could not be undone")
	}
	s.says(s.Session("other").Notes, "shared is also being changed by Claude Code")
}

func TestTheUsersEditBetweenTurnsOrDuringARequestIsMarked(t *testing.T) {
	s := inGit(t, "a", "0", "b", "0")
	s.agent.Turn("echo 1 >> a")
	s.changed(1)
	s.Append("api/a", "by hand")
	s.agent.Turn("echo 2 >> a")
	s.lists(s.changed(0), "edit a ?between")

	s.agent.Prompt("Ask first")
	call := agenttest.Bash("echo 3 >> b")
	s.agent.Send("PreToolUse", call)
	asking := s.Ask("claude-code", "ours", call, s.agent.Base)
	s.Append("api/b", "by hand")
	agenttest.Must(t, s.Do(core.Allow{Request: asking.Request}))
	asking.WasTold("allow")
	s.Append("api/b", "3\n")
	s.agent.Send("PostToolUse", call)
	s.agent.Finish("Done.")
	s.lists(s.changed(3), "edit b ?user")
}

func TestWhatIsNotCoveredIsNamedAndNeverDeleted(t *testing.T) {
	s := inGit(t, ".gitignore", ".env\nbuild/\nlocal.cfg\n*.log\n")
	contents := map[string]string{
		".env":       "KEY=1",
		"build/out":  "o",
		"local.cfg":  "mine",
		"logs/a.log": "l",
		"huge":       strings.Repeat("x", 11<<20),
	}
	for name, content := range contents {
		s.Write("api/"+name, content)
	}
	s.Commit("api/vendored", "lib", "l")
	s.agent.Prompt("Work")
	s.agent.Write("local.cfg", "theirs")
	s.agent.Run("echo more >> huge; echo made > logs/notes")
	s.agent.Finish("Done.")
	set := s.changed(1)
	s.lists(set, "edit huge !changes.huge, edit local.cfg, create logs/notes")
	s.says(set.Gaps, "build/, logs/", "over 10 MB: huge", "vendored/")
	s.undo(1)

	s.agent.Turn("echo 2 >> build/out; : > .gitignore")
	s.lists(s.changed(3), "edit .gitignore, edit build/out !changes.notCovered")
	s.undo(3)
	if s.Read("api/local.cfg") != "mine" || !s.Has("api/.env") || !s.Has("api/build/out") {
		t.Errorf("the files are %.100q", s.FolderState("api"))
	}
}

func TestOutsideGitTheFilesOfEditToolsAreCovered(t *testing.T) {
	s := outsideGit(t)
	s.Write("api/notes", "mine\r\n")
	s.Write("real/config", "mine")
	agenttest.Must(t, os.Symlink(s.Path("real/config"), s.Path("api/linked")))
	before := s.FolderState("api")
	s.agent.Prompt("Work")
	s.agent.Write("notes", "theirs")
	s.agent.Write("new", "theirs")
	s.agent.Write("linked", "theirs")
	s.agent.Run("git init -q")
	s.agent.Finish("Done.")
	s.lists(s.changed(0), "create new, edit notes, edit "+s.Path("real/config"))
	s.undo(0)
	s.Matches("api", before)
	if s.Read("real/config") != "mine" {
		t.Error("the link's target did not come back")
	}

	s = outsideGit(t)
	for n := range 5001 {
		s.Write(fmt.Sprint("api/", n), "")
	}
	s.agent.Turn("echo x > unseen")
	s.says(s.changed(0).Gaps, "not in git")
	_, err := core.Ask(t.Context(), s.Hub, core.ChangedFiles{Scope: core.Scope{Session: s.Session("ours").ID, Git: true}})
	s.says(err, "not a git repository")
}

func TestARepositoryWithNoCommitAndOneWithASubmodule(t *testing.T) {
	s := outsideGit(t)
	s.Git("api", "init", "-q")
	s.Write("api/staged", "one\n")
	s.Git("api", "add", "staged")
	s.Commit("library", "lib.go", "package lib\n")
	s.Git("api", "-c", "protocol.file.allow=always", "submodule", "add", "-q", s.Path("library"), "lib")
	before := s.FolderState("api")
	s.agent.Turn("echo two >> staged; echo '// more' >> lib/lib.go; echo new > loose")
	s.lists(s.changed(0), "edit lib/lib.go, create loose, edit staged")
	git := core.Scope{Session: s.Session("ours").ID, Git: true}
	s.says(s.diffOf(git, "staged"), "+2 -0", "+one\n+two\n")
	s.says(s.diffOf(git, "loose"), "+1 -0", "+new\n")
	s.says(s.diffOf(git, "lib"), "submodule")
	s.undo(0)
	s.Matches("api", before)
}

func TestGitsChangesAreShownWithoutTouchingTheRepository(t *testing.T) {
	s := inGit(t,
		"renamed", "a long enough line\nand another\n",
		"*", "star\n",
		"other", "o\n",
		"deleted", "d\n",
		"image", "\x00",
		"touched", "t",
	)
	s.Git("api", "mv", "renamed", "new name")
	s.agent.Turn(`echo more >> '*'; echo more >> other; rm deleted; printf '\0\1' > image; touch -d '1 hour ago' touched`)
	repository := s.FolderState("api/.git")
	git := core.Scope{Session: s.Session("ours").ID, Git: true}
	set := agenttest.Query(s.Core, core.ChangedFiles{Scope: git})
	s.lists(set, "edit *, delete deleted, edit image, rename new name, edit other")
	if diff := s.diffOf(git, "*"); strings.Count(diff, "+more") != 1 {
		t.Errorf("a name was taken for a pattern: %s", diff)
	}
	s.says(s.diffOf(git, "image"), "binary")
	s.says(s.diffOf(git, "deleted"), "+0 -1", "-d\n")
	s.Matches("api/.git", repository)
}

func TestRestoresThatCouldDoHarmAreRefused(t *testing.T) {
	s := inGit(t, "dir/a", "0")
	s.agent.Turn("echo 1 > dir/a")
	restore := core.Restore{Scope: s.scope(1), Forced: []string{s.changed(1).Files[0].ID}}
	s.agent.Prompt("More")
	s.says(s.Do(restore), "once this turn is over")
	s.agent.Send("Stop")
	s.changed(0)

	agenttest.Must(t, os.Rename(s.Path("api/dir"), s.Path("outside")))
	agenttest.Must(t, os.Symlink(s.Path("outside"), s.Path("api/dir")))
	s.says(s.Do(restore), "now a link")
	if s.Read("outside/a") != "1\n" {
		t.Error("it wrote through the link")
	}
	agenttest.Must(t, os.RemoveAll(s.Path("api")))
	s.says(s.Do(restore), "folder has gone")
	s.says(s.diffOf(s.scope(1), "dir/a"), "+1")
	s.says(s.Do(core.Restore{Scope: s.scope(9)}), "no turn 9")
}

func TestACheckpointThatFinishesAfterTheAgentHasMovedOnOffersNoRestore(t *testing.T) {
	s := inGit(t, "a", "0")
	gate := s.Path("gate")
	s.Write("gate", "")
	slowGit := fmt.Sprintf("#!/bin/sh\nwhile [ -e '%s' ]; do /bin/sleep 0.02; done\nexec /usr/bin/git \"$@\"\n", gate)
	s.Write("slow/git", slowGit)
	agenttest.Must(t, os.Chmod(s.Path("slow/git"), 0o700))
	t.Setenv("PATH", s.Path("slow")+":"+os.Getenv("PATH"))

	s.agent.Turn("echo 1 > a") // this would hang if the agent had to wait for git
	agenttest.Must(t, os.Remove(gate))
	agenttest.Eventually(t, "the checkpoints are in", func() bool {
		return len(s.changed(0).Turns) == 1 && !strings.Contains(fmt.Sprint(s.changed(0).Obstacle), "turn is over")
	})
	s.says(s.changed(1).Obstacle, "after the agent had moved on")
	s.says(s.Do(core.Restore{Scope: s.scope(1)}), "after the agent had moved on")

	s.agent.Turn("echo 2 > a")
	s.lists(s.changed(0), "edit a !changes.late")
	s.undo(2)
	if s.Read("api/a") != "1\n" {
		t.Errorf("the next turn was undone to %q", s.Read("api/a"))
	}
}

func TestCheckpointsOutlastARestartAndATurnThatNoHookEnds(t *testing.T) {
	s := inGit(t, "a", "0", "b", "0")
	s.agent.Prompt("Work")
	s.agent.Write("a", "1")
	s.Quit()
	s.Core = s.StartCore(agents.All{})
	s.agent.Run("echo 2 > b")
	session := s.Session("ours")
	_, err := s.Hub.Report(core.Event{Kind: core.Interrupted, FromRecords: true, Session: session.ID, At: session.HeardAt})
	agenttest.Must(t, err)
	s.says(s.changed(0).Gaps, "only a part of turn 1", "only a part of turn 2")
	s.undo(0)
	if s.Read("api/a")+s.Read("api/b") != "00" {
		t.Errorf("the files are %q", s.FolderState("api"))
	}
}

func TestTheEvidenceCountsAnEditByShellAfterTheTests(t *testing.T) {
	s := inGit(t, "tests.sh", "true", "a", "0")
	s.agent.Turn("echo 1 > a", "sh tests.sh")
	s.changed(0)
	if e := s.Session("ours").Evidence; e.Files != 1 || e.Result != core.TestsPassed || e.EditedSince() {
		t.Errorf("the evidence is %+v", e)
	}
	s.agent.Turn("echo 2 > a; echo 2 > b")
	s.changed(0)
	if e := s.Session("ours").Evidence; e.Files != 2 || !e.EditedSince() {
		t.Errorf("the evidence is %+v", e)
	}
}

func TestAFolderThatACommandRemovedIsItsOwnThoughFilesAreSavedAfterwards(t *testing.T) {
	s := inGit(t, "old/a", "0", "users", "0")
	s.agent.Prompt("Work")
	s.agent.Run("rm -r old")
	s.agent.Write("new", "1")
	time.Sleep(20 * time.Millisecond) // a tick of the clock that stamps files
	agenttest.Must(t, os.Remove(s.Path("api/users")))
	s.agent.Finish("Done.")
	s.lists(s.changed(1), "create new, delete old/a, delete users ?user")
}

func TestASessionWithoutCheckpointsShowsItsToolsEditsAndOffersNoRestore(t *testing.T) {
	s := outsideGit(t)
	for _, text := range []string{"one", "two"} {
		input := agenttest.Fields{"file_path": "/work/ours/a", "new_string": text}
		s.Tell("claude-code", "ours", "PostToolUse", agenttest.Fields{"tool_name": "Edit", "tool_input": input})
	}
	s.says(s.diffOf(s.scope(0), "a"), "+one\n@@ \n+two\n")
	s.says(s.Do(core.Restore{Scope: s.scope(0)}), "folder has gone")
}

func TestACommandsChangeDoesNotHideAnEarlierOneBySomeoneElse(t *testing.T) {
	s := inGit(t, "src/a", "a\n", "src/b", "b\n", "src/c", "c\n")
	other := s.Actor("claude-code", "other", "api")
	s.agent.Prompt("Work")
	for range 8 {
		s.agent.Run("true")
	}
	other.Turn("echo theirs >> src/b")
	s.agent.Run("true")
	time.Sleep(50 * time.Millisecond) // a few ticks of the clock that stamps files
	s.Write("api/src/by-hand", "mine\n")
	s.Append("api/src/c", "mine\n")
	s.agent.Run("find src -type f | xargs sed -i s/^/x/")
	s.agent.Finish("Done.")
	s.lists(s.changed(1), "edit src/a, edit src/b ?session, create src/by-hand ?user, edit src/c ?user")
}

func TestAFileThatWasMovedInOrChangedBeforeItWasCoveredIsMarked(t *testing.T) {
	s := inGit(t, ".gitignore", ".env\n*.cfg\n", "old", "some text\n")
	s.Write("api/.env", "KEY=1")
	s.Write("api/vendor/a.cfg", "original")
	s.Write("thesis", "years of work")
	time.Sleep(50 * time.Millisecond) // a few ticks of the clock that stamps files
	s.agent.Prompt("Work")
	s.agent.Run("mv .env env.local; mv ../thesis .; mv old new; echo more >> new; echo clobbered > vendor/a.cfg")
	s.agent.Write("vendor/a.cfg", "written")
	s.agent.Finish("Done.")
	s.lists(s.changed(1),
		"rename env.local, create new, delete old, create thesis ?moved-in, edit vendor/a.cfg ?midway")
}

func TestToolsThatOverlapAreToldApartOnlyByTheFilesThatTheyName(t *testing.T) {
	s := inGit(t, "ours", "0", "theirs", "0", "read", "0", "outer", "0")
	other := s.Actor("claude-code", "other", "api")
	above := s.Actor("claude-code", "above", "")
	s.agent.Prompt("Work")
	long := agenttest.Bash("echo 1 > ours; cat read")
	s.agent.Send("PreToolUse", long)
	other.Turn("echo 2 > theirs; echo 1 > $(echo sruo | rev)", "ls | grep ^r | xargs sed -i s/0/2/")
	above.Prompt("Work")
	above.Write("api/outer", "2")
	s.agent.Send("PostToolUse", long)
	s.agent.Finish("Done.")
	s.lists(s.changed(1), "edit ours, edit outer ?session, edit read ?session, edit theirs ?session")
}

func TestADeletedFolderComesBackWithItsModeAndLinesAreCounted(t *testing.T) {
	s := inGit(t, "private/open/a", "1\n2\n")
	agenttest.Must(t, os.Chmod(s.Path("api/private/open"), 0o755))
	s.agent.Turn("rm -r private")
	agenttest.Eventually(t, "its lines are counted", func() bool { return s.Session("ours").Removed == 2 })
	s.undo(1)
	for name, want := range map[string]os.FileMode{"private": 0o700, "private/open": 0o755} {
		if info, err := os.Stat(s.Path("api/" + name)); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s is %v, %v", name, info.Mode(), err)
		}
	}
}
