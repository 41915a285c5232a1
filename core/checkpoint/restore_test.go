package checkpoint_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"skerry/core"
	"skerry/platform/files"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

func numbered(n int) string { return fmt.Sprintf("many/%05d", n) }

// withMany returns a project of many files, all of which its first turn has changed from "old" to "new".
func withMany(t *testing.T, count int) scene {
	s := inGit(t)
	for n := range count {
		s.Write("api/"+numbered(n), "old")
	}
	s.warmUp()
	s.agent.Prompt("Change them all")
	s.during("./rewrite", func() {
		for n := range count {
			s.Write("api/"+numbered(n), "new")
		}
	})
	s.agent.Finish("Done.")
	s.settled()
	return s
}

// warmUp has the project read once, so that its first turn's checkpoint is in time.
func (s scene) warmUp() {
	s.agent.Send("SessionStart")
	s.settled()
}

// settled waits until no checkpoint is under way.
func (s scene) settled() {
	s.T.Helper()
	agenttest.Must(s.T, s.Cleaner.Checkpoints.WaitForCheckpoints(s.T.Context()))
}

// during makes changes while the session reports that a command runs.
func (s scene) during(command string, change func()) {
	call := agenttest.Bash(command)
	call["tool_use_id"] = core.NewID()
	s.agent.Send("PreToolUse", call)
	change()
	s.agent.Send("PostToolUse", call)
}

// force restores every file of a scope that can be restored, whatever its doubt.
func (s scene) force(scope core.Scope) error {
	listed := agenttest.Query(s.Core, core.ChangedFiles{Scope: scope}).Files
	return s.Do(core.NewRestore(scope, listed, core.ChangedFile.Restorable))
}

func TestASaveWhileARestoreRunsIsLeftAndTheRestoreSaysSo(t *testing.T) {
	count := soak.Rounds(600, 3000)
	s := withMany(t, count)
	result := make(chan error, 1)
	go func() { result <- s.force(s.scope(1)) }()
	for s.Read("api/"+numbered(0)) != "old" && len(result) == 0 { // a pause here could miss the whole restore
		runtime.Gosched()
	}
	last := numbered(count - 1)
	s.Append("api/"+last, " and saved")
	err := <-result

	s.holds(last, "new and saved")
	s.holds(numbered(count-2), "old")
	s.says(err, last, "changed")
}

func TestAFolderThatBecameALinkComesBackWithItsFiles(t *testing.T) {
	for _, line := range []string{"mv data ../shared && ln -s ../shared data", "mv data lib && ln -s lib data"} {
		s := inGit(t, "data/a", "first", "data/deep/b", "second")
		before := s.FolderState("api")
		s.agent.Turn(line)
		after := s.FolderState("api")
		s.undo(1)
		s.Matches("api", before)
		if s.Has("api/lib") {
			t.Error("the folder that the turn made is left")
		}
		s.undo(2)
		s.Matches("api", after)
	}
}

func TestAFileIsNotMovedBackThroughALinkThatStays(t *testing.T) {
	s := inGit(t, "src/a", "the only copy")
	s.agent.Turn("mv src lib && ln -s lib src")
	after := s.FolderState("api")
	isRename := func(f core.ChangedFile) bool { return f.Kind == core.FileRenamed }
	s.says(s.Do(core.NewRestore(s.scope(1), s.changed(1).Files, isRename)), "now a link")
	s.Matches("api", after)
}

func TestOnlyTheFoldersThatATurnMadeGoWithItsFiles(t *testing.T) {
	s := inGit(t, "a", "0")
	agenttest.Must(t, os.Mkdir(s.Path("api/empty"), 0o700))
	waitForTick()
	s.agent.Turn("mkdir -p made/deep; echo 1 > made/deep/b; echo 1 > empty/c")
	s.undo(1)
	if s.Has("api/made") || !s.Has("api/empty") {
		t.Errorf("made is there: %v, and empty: %v", s.Has("api/made"), s.Has("api/empty"))
	}
}

func TestARestoreKeepsHardLinksAndTheOwner(t *testing.T) {
	s := inGit(t, "linked", "the original", "owned", "0", "relinked", "mine", "moved", "under a new name")
	s.Write("store", "shared with others")
	agenttest.Must(t, os.Link(s.Path("api/linked"), s.Path("twin")))
	agenttest.Must(t, os.Link(s.Path("api/moved"), s.Path("moved twin")))
	owner := os.Getuid()
	if owner == 0 {
		owner = 4321
	}
	agenttest.Must(t, os.Chown(s.Path("api/owned"), owner, -1))
	s.agent.Turn("echo 1 > linked; echo 1 > owned; ln -f ../store relinked; mv moved away")
	agenttest.Must(t, s.force(s.scope(1)))

	s.holds("linked", "the original")
	s.holds("../twin", "the original")
	s.holds("owned", "0")
	s.holds("relinked", "mine")
	s.holds("../store", "shared with others")
	for name, twin := range map[string]string{"api/linked": "twin", "api/moved": "moved twin"} {
		first, _ := os.Stat(s.Path(name))
		second, _ := os.Stat(s.Path(twin))
		if !os.SameFile(first, second) {
			t.Errorf("the link of %s is broken", name)
		}
	}
	if got := files.TiesOf(s.Path("api/owned")).Owner; got != owner {
		t.Errorf("the owner is %d", got)
	}
}

func TestATurnOfMoreFilesThanACommandCouldListIsUndone(t *testing.T) {
	count := soak.Rounds(1100, 30_000)
	s := withMany(t, count)
	action := core.NewRestore(s.scope(1), s.changed(1).Files, core.ChangedFile.Restorable)
	if len(action.Files)+len(action.Forced) > 0 {
		t.Error("the command lists every file")
	}
	agenttest.Must(t, core.Do(t.Context(), s.Dial(), action))
	for name, content := range s.FolderState("api") {
		if !strings.HasSuffix(content, " old") {
			t.Fatalf("%s is %s", name, content)
		}
	}
	action.Scope = s.scope(0)
	s.says(s.Do(action), "no longer among these changes")
}

func TestTheNextTurnIsToldWhatWasRestored(t *testing.T) {
	s := inGit(t, "edited.txt", "0")
	s.agent.Turn("echo 1 > edited.txt; echo 1 > made.txt")
	s.undo(1)
	s.says(s.agent.Prompt("Go on"), "turn 1", "edited.txt", "made.txt")
	s.agent.Finish("Done.")
	if told := s.agent.Prompt("And on"); strings.Contains(told, "edited.txt") {
		t.Errorf("it is told again: %s", told)
	}
}
