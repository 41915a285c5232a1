package live_test

import (
	"testing"
	"time"

	"skerry/core"
)

func (s *screen) triage(t *testing.T, change core.TriageChange) core.Session {
	t.Helper()
	found, err := s.state.Triage(core.Triage{Session: "s", Change: change, Seconds: 60}, s.now)
	if !found || err != nil {
		t.Fatalf("%s: found is %v, and the error is %v", change, found, err)
	}
	return s.tell("wait")
}

func finishedScreen() *screen {
	s := newScreen()
	for _, word := range []string{"prompt", "stop", "hooks-over"} {
		s.tell(word)
	}
	return s
}

func TestASnoozedResultComesBackUnreadWhenItsTimeIsOver(t *testing.T) {
	s := finishedScreen()
	if session := s.triage(t, core.MarkRead); session.Unread() {
		t.Fatal("a result that was read is unread")
	}
	s.triage(t, core.MarkUnread)
	snoozed := s.triage(t, core.Snooze)
	if !snoozed.Snoozed() || len(s.shown.Inbox()) != 0 {
		t.Fatalf("a snoozed session is in the inbox: %+v", s.shown.Inbox())
	}
	if due := s.state.NextTick(); !due.Equal(snoozed.SnoozedUntil) {
		t.Errorf("the next tick is at %v, and the snooze ends at %v", due, snoozed.SnoozedUntil)
	}
	s.triage(t, core.MarkRead)
	s.now = s.now.Add(time.Minute)
	if session := s.tell("wait"); session.Snoozed() || len(s.shown.Inbox()) != 1 {
		t.Errorf("after the snooze, the inbox has %+v", s.shown.Inbox())
	}
}

func TestNewsBringsBackASnoozedOrArchivedSession(t *testing.T) {
	for _, change := range []core.TriageChange{core.Snooze, core.Archive} {
		for _, news := range []string{"prompt", "error"} {
			s := finishedScreen()
			if s.triage(t, change).Filing == (core.Filing{}) {
				t.Fatalf("%s did nothing", change)
			}
			if filing := s.tell(news).Filing; filing != (core.Filing{}) {
				t.Errorf("after %s and %s, the session is filed as %+v", change, news, filing)
			}
		}
	}
}

func TestAWaitingSessionCannotBeArchivedAndItsNextRequestEndsASnooze(t *testing.T) {
	s := newScreen()
	ask := func(id string) {
		call := command(id, "make "+id)
		s.state.Apply(core.Event{
			Kind: core.Asked, Session: "s", At: s.now, Request: id, Call: call, Wait: core.WaitDialogShown,
		})
	}
	s.tell("prompt")
	ask("first")
	if _, err := s.state.Triage(core.Triage{Session: "s", Change: core.Archive}, s.now); err == nil {
		t.Error("a session with an open request was archived")
	}
	s.triage(t, core.MarkRead)
	if session := s.triage(t, core.Snooze); session.Dismissed || session.State != core.Waiting {
		t.Errorf("reading and snoozing settled the request: %+v", session)
	}
	ask("second")
	if s.tell("wait").Snoozed() {
		t.Error("a new request stays snoozed")
	}
}

func TestAPinOutlastsTheSession(t *testing.T) {
	s := finishedScreen()
	s.triage(t, core.Pin)
	if !s.tell("prompt").Pinned || !s.tell("exit").Pinned {
		t.Error("the pin is lost")
	}
}
