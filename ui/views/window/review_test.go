package window_test

import (
	"testing"

	"skerry/core/store/database"
	"skerry/test/agenttest"
	"skerry/ui/views/window"
)

func TestTheChangesSetPulledFilesApartAndWarnOfAnotherBranch(t *testing.T) {
	s := open(t, window.Sessions)
	s.Commit("api", "ours.go", "package a\n", "theirs.go", "package a\n")
	s.Succeed("git", "clone", "-q", "api", "remote")
	s.Commit("remote", "theirs.go", "package colleague\n")
	s.Actor("claude-code", "api", "api").Turn("git pull -q ../remote main",
		"echo '// one' >> ours.go; git -c user.name=A -c user.email=a@example.com commit -qam 'Our work'")
	s.Shows("Came with a pull", "theirs.go", "leaves these commits")
	s.Git("api", "switch", "-qc", "other")
	s.Tap("Undo…")
	s.Shows("Turn 1 was made on the branch main", "0 of 2 ticked")
}

func TestATurnThatNeverEndedIsClosedAndARestoreThatWasCutShortIsFinished(t *testing.T) {
	s := open(t, window.Sessions)
	s.Commit("api", "a.go", "package a\n")
	agent := s.Actor("claude-code", "api", "api")
	agent.Prompt("Work")
	agent.Write("a.go", "package changed\n")
	s.Tap("Undo…")
	s.Tap("Close the turn")
	s.Shows("Put back as before this session?")
	s.Tap("Restore")
	s.Until("it is restored", func() bool { return s.Read("api/a.go") == "package a\n" })
	s.Lacks("Put back as")

	// This is how a kill before its first file would have left it.
	db := database.Connect(s.Path(".skerry/checkpoints/checkpoints.db"), "")
	defer db.Close()
	_, err := db.Exec(`UPDATE turns SET state = 'unfinished' WHERE number = 2;
		UPDATE changes SET progress = 1 WHERE turn = 2`)
	agenttest.Must(t, err)
	s.Write("api/a.go", "package changed\n")
	s.Tap("Which changes")
	s.Tap("Git")
	s.Tap("Which changes")
	s.Tap("Session")
	s.Shows("A restore was cut short. Files left: 1.")
	s.Tap("Finish…")
	s.Shows("Finish the restore?")
	s.Tap("Restore")
	s.Until("it is finished", func() bool { return s.Read("api/a.go") == "package a\n" })
	s.Lacks("cut short")
}
