package checkpoint_test

import (
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

func (s scene) marking(turn int) core.MarkSeen {
	action := core.MarkSeen{Scope: s.scope(turn), Files: map[string]string{}}
	for _, f := range s.changed(turn).Files {
		action.Files[f.ID] = f.Version
	}
	return action
}

func (s scene) diffSinceSeen() string {
	query := core.FileDiff{Scope: s.scope(0), File: s.changed(0).Files[0].ID}
	query.SinceSeen = true
	return agenttest.Query(s.Core, query).Diff
}

func TestAFileThatChangesAfterItWasSeenShowsOnlyTheNewerDifference(t *testing.T) {
	s := inGit(t, "a", "start\n")
	s.agent.Turn("echo one >> a")
	stale := s.marking(0)
	agenttest.Must(t, s.Do(stale))
	if !s.changed(0).Files[0].Seen || !s.changed(1).Files[0].Seen {
		t.Fatal("the file is not marked")
	}
	s.agent.Turn("echo two >> a")
	s.says(s.Do(stale), "changed while")
	if f := s.changed(0).Files[0]; f.Seen || f.Added != 2 || f.SinceSeen == nil || f.SinceSeen.Added != 1 {
		t.Errorf("after another turn it is %+v", f)
	}
	s.says(s.diffSinceSeen(), " one\n+two\n")

	forget := s.marking(0)
	forget.Unseen = true
	agenttest.Must(t, s.Do(forget))
	s.says(s.diffSinceSeen(), "+one\n+two\n")
}

func TestSeeingALaterTurnDoesNotHideAnEarlierOne(t *testing.T) {
	s := inGit(t, "a", "start\n")
	s.agent.Turn("echo one >> a")
	s.agent.Turn("echo two >> a")
	agenttest.Must(t, s.Do(s.marking(2)))
	if s.changed(0).Files[0].Seen {
		t.Error("the session counts as seen")
	}
	s.says(s.diffSinceSeen(), "+one\n+two\n")
	agenttest.Must(t, s.Do(s.marking(1)))
	if !s.changed(0).Files[0].Seen {
		t.Error("both turns have been seen, but the session has not")
	}
}

func TestADiffComesWithTheWholeTextOnlyOnRequest(t *testing.T) {
	text := strings.Repeat("line\n", 30)
	s := inGit(t, "a", text)
	s.agent.Turn("printf end >> a")
	for _, git := range []bool{false, true} {
		scope := core.Scope{Session: s.scope(0).Session, Git: git}
		query := core.FileDiff{Scope: scope, File: agenttest.Query(s.Core, core.ChangedFiles{Scope: scope}).Files[0].ID}
		if c := agenttest.Query(s.Core, query); c.Lines != 31 || c.Text != "" {
			t.Errorf("unasked, it has %+v", c)
		}
		query.WithText = true
		if c := agenttest.Query(s.Core, query); c.Text != text+"end" {
			t.Errorf("asked, it has %+v", c)
		}
	}
}

func TestARenameCountsOnceAndATemporaryFileNotAtAll(t *testing.T) {
	s := inGit(t, "a", "moved\n", "b", "kept\n", "empty", "")
	s.agent.Prompt("Work")
	s.agent.Write("scratch", "for a while")
	s.agent.Run("mv a c; echo more >> b; rm scratch; mv empty hollow")
	s.agent.Finish("Done.")
	set := s.changed(1)
	s.lists(set, "edit b, rename c, delete empty, create hollow")
	if set.Turns[0].Files != 4 {
		t.Errorf("the turn counts %d files", set.Turns[0].Files)
	}
	agenttest.Eventually(t, "the session counts 4 files", func() bool { return s.Session("ours").Evidence.Files == 4 })
}

func TestTheSessionKnowsHowMuchOfItsTurnIsUndone(t *testing.T) {
	s := inGit(t, "a", "a\n", "b", "b\n")
	s.agent.Turn("echo one >> a; mv b c")
	is := func(want core.Undo) {
		t.Helper()
		if got := s.Session("ours").Evidence.Undone; got != want {
			t.Errorf("undone is %+v, not %+v", got, want)
		}
	}
	agenttest.Must(t, s.Do(core.Restore{Scope: s.scope(1), Files: []string{s.changed(1).Files[0].ID}}))
	is(core.Undo{Files: 1, Restore: 2})
	s.undo(2)
	is(core.Undo{})
	s.undo(0)
	is(core.Undo{Files: 2, Whole: true, Restore: 4})
	if session := s.Session("ours"); session.Unread() {
		t.Error("the undone result is still unread")
	}
	s.agent.Prompt("Try again")
	is(core.Undo{})
}
