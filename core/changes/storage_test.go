package changes_test

import (
	"os"
	"strings"
	"testing"

	"skerry/agents/agenttest"
	"skerry/core"
)

const databaseFile = ".skerry/checkpoints/checkpoints.db"

func TestCheckpointsThatCouldNotBeOpenedAreOpenedAtTheNextUse(t *testing.T) {
	s := inGit(t, "a", "0")
	s.Write(databaseFile, "this is not a database, and is long enough for SQLite to say so")
	s.agent.Turn("echo 1 > a")
	if s.Do(core.Erase{Hoard: core.HistoryHoard}) == nil {
		t.Fatal("the damaged file was opened")
	}
	agenttest.Must(t, os.Remove(s.Path(databaseFile)))

	s.agent.Turn("echo 2 > a")
	turns := s.changed(0).Turns
	s.undo(turns[len(turns)-1].Number)
	s.holds("a", "1\n")
	agenttest.Must(t, s.Do(core.Erase{Hoard: core.HistoryHoard}))
}

func TestForgottenPromptsLeaveTheFileAlsoForATurnThatIsOpen(t *testing.T) {
	s := inGit(t, "a", "0")
	for _, prompt := range []string{"a private message", "typed by hand"} {
		s.agent.Prompt(prompt)
		s.agent.Finish("Done.")
	}
	s.agent.Prompt("another private message")
	isPrivate := func(_, prompt string) bool { return strings.Contains(prompt, "private") }
	agenttest.Must(t, s.Warden.Checkpoints.ForgetPrompts(t.Context(), isPrivate))
	s.agent.Finish("Done.")

	s.says(s.changed(0).Turns, "typed by hand")
	for name, content := range s.Picture(".skerry/checkpoints") {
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
