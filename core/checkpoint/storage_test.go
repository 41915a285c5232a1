package checkpoint_test

import (
	"database/sql"
	"os"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/store/database"
	"skerry/test/agenttest"
)

const databaseFile = ".skerry/checkpoints/checkpoints.db"

func TestCheckpointsThatCouldNotBeOpenedAreOpenedAtTheNextUse(t *testing.T) {
	s := inGit(t, "a", "0")
	s.Write(databaseFile, "this is not a database, and is long enough for SQLite to say so")
	s.agent.Turn("echo 1 > a")
	if s.Do(core.Erase{Kind: core.HistoryData}) == nil {
		t.Fatal("the damaged file was opened")
	}
	agenttest.Must(t, os.Remove(s.Path(databaseFile)))

	s.agent.Turn("echo 2 > a")
	turns := s.changed(0).Turns
	s.undo(turns[len(turns)-1].Number)
	s.holds("a", "1\n")
	agenttest.Must(t, s.Do(core.Erase{Kind: core.HistoryData}))
}

func TestForgottenPromptsLeaveTheFileAlsoForATurnThatIsOpen(t *testing.T) {
	s := inGit(t, "a", "0")
	for _, prompt := range []string{"a private message", "typed by hand"} {
		s.agent.Prompt(prompt)
		s.agent.Finish("Done.")
	}
	s.agent.Prompt("another private message")
	isPrivate := func(_, prompt string) bool { return strings.Contains(prompt, "private") }
	agenttest.Must(t, s.Cleaner.Checkpoints.ForgetPrompts(t.Context(), isPrivate))
	s.agent.Finish("Done.")

	s.says(s.changed(0).Turns, "typed by hand")
	for name, content := range s.FolderState(".skerry/checkpoints") {
		if strings.Contains(content, "private message") {
			t.Errorf("%s still has the prompt", name)
		}
	}
}

// holds checks the content of a file in the project.
func (s scene) holds(name, want string) {
	s.T.Helper()
	got, err := os.ReadFile(s.Path("api/" + name))
	if err != nil || string(got) != want {
		s.T.Errorf("%s holds %q (%v), not %q", name, got, err, want)
	}
}

// checkpoints returns a second connection to the database of the checkpoints.
func (s scene) checkpoints() *sql.DB {
	db := database.Connect(s.Path(databaseFile), "")
	s.T.Cleanup(func() { _ = db.Close() })
	return db
}

func TestWhileTheCheckpointsAreLockedARefusalDoesNotWaitAndTheTurnShowsAsLost(t *testing.T) {
	t.Parallel()
	s := inGit(t, "a", "0")
	s.agent.Turn("echo 1 > a")
	s.changed(1)
	db := s.checkpoints()
	_, err := db.Exec("BEGIN IMMEDIATE")
	agenttest.Must(t, err)

	s.agent.Prompt("Work")
	session := s.Session("ours")
	refused := core.Event{Kind: core.ToolClosed, Session: session.ID, At: time.Now(), Request: "refused"}
	refused.Call = core.Call{Kind: core.CallRun, Command: "make"}
	if wait := s.Cleaner.Checkpoints.Observe(&session, []core.Event{refused}); wait != nil {
		t.Error("a refusal waits for a checkpoint")
	}
	s.Write("api/a", "2")
	s.agent.Finish("Done.")
	s.settled()
	s.says(s.changed(2).Obstacle, "turn 2 could not be stored")

	_, err = db.Exec("ROLLBACK")
	agenttest.Must(t, err)
	s.agent.Turn("echo 3 > a")
	s.says(s.changed(0).Gaps, "turn 2 could not be stored")
	s.undo(3)
	s.holds("a", "2")
}

func TestWorkWhileSkerryWasClosedIsShownAsAGap(t *testing.T) {
	s := inGit(t, "a", "0")
	s.agent.Turn("echo 1 > a")
	if s.changed(0).Missed {
		t.Error("a whole turn is taken for a missed one")
	}
	// The agent's records report the missed work with these events.
	later := time.Now().Add(2 * time.Second)
	id := s.Session("ours").ID
	for _, kind := range []core.EventKind{core.Prompted, core.ToolStarted, core.TurnDone} {
		e := core.Event{Kind: kind, Session: id, At: later, Text: "More", Call: core.Call{Kind: core.CallRun}}
		_, err := s.Hub.Report(e)
		agenttest.Must(t, err)
	}
	if set := s.changed(0); !set.Missed {
		t.Errorf("the gaps are %v", set.Gaps)
	}
}
