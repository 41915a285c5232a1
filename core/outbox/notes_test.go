package outbox_test

import (
	"strings"
	"testing"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

func (s *scene) note(text string) {
	agenttest.Must(s.T, s.Cleaner.Outbox.Note(s.Session("s"), text))
}

func TestANoteWaitsForTheNextTurnAndGoesOnce(t *testing.T) {
	s := working(t, "claude-code")
	s.note("FIRST-NOTE")
	if out := s.agent.Finish("Done."); out != "" {
		t.Errorf("a note alone made the turn go on: %s", out)
	}
	if listed := s.items(); len(listed) != 0 {
		t.Errorf("it is listed among the user's own: %+v", listed)
	}

	s.agent.Send("SessionEnd")
	s.Quit()
	s.Core = s.StartCore(agents.All{})
	s.agent.Send("SessionStart", fields{"source": "resume"})
	s.says(s.agent.Prompt("Go on"), "FIRST-NOTE")

	s.note("SECOND-NOTE")
	s.tell(strings.Repeat("x", 7990))
	out := s.agent.Finish("Done.")
	if !strings.Contains(out, "SECOND-NOTE") || strings.Contains(out, "FIRST-NOTE") {
		t.Errorf("the queued message went with %.200s", out)
	}
	s.Quit()
	s.Core = s.StartCore(agents.All{})
	if out := s.agent.Prompt("Once more"); out != "" {
		t.Errorf("a note went twice: %s", out)
	}
}

func TestNotesThatDoNotFitGoWithTheTurnAfter(t *testing.T) {
	s := working(t, "codex")
	const count = 12
	for range count {
		s.note("NOTE " + strings.Repeat("long ", core.MaxMessage))
	}
	first := strings.Count(s.agent.Prompt("One"), "NOTE")
	second := strings.Count(s.agent.Prompt("Two"), "NOTE")
	if first == count || first+second != count {
		t.Errorf("of %d notes, the turns got %d and %d", count, first, second)
	}
}
