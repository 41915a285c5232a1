package hub_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"skerry/core"
	"skerry/core/hub"
)

// A fakeStore is a store in memory that can be made to hang or to fail.
type fakeStore struct {
	mu             sync.Mutex
	saved          core.StoreBatch
	journal        []core.StoreBatch
	journalFailure error
	takes          time.Duration // how long each save takes
	failure        error         // what Save returns
	hang           chan struct{} // saving waits until this is closed
}

func (s *fakeStore) Journal(changes core.StoreBatch) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.journalFailure == nil {
		s.journal = append(s.journal, changes)
	}
	return s.journalFailure
}

func (s *fakeStore) SealJournal() uint64 { return 0 }

func (s *fakeStore) ClearJournal() error {
	s.set(func() { s.journal = nil })
	return nil
}

func (s *fakeStore) Save(changes core.StoreBatch) error {
	s.mu.Lock()
	hang := s.hang
	takes := s.takes
	s.mu.Unlock()
	time.Sleep(takes)
	if hang != nil {
		<-hang
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil {
		return s.failure
	}
	s.saved.Sessions = append(s.saved.Sessions, changes.Sessions...)
	s.saved.Entries = append(s.saved.Entries, changes.Entries...)
	s.saved.Settlements = append(s.saved.Settlements, changes.Settlements...)
	return nil
}

// set runs change under the store's lock.
func (s *fakeStore) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// prompts returns the texts of the prompts that have been saved.
func (s *fakeStore) prompts() (texts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, entry := range s.saved.Entries {
		if entry.Kind == core.Prompted {
			texts = append(texts, entry.Text)
		}
	}
	return texts
}

// withHub runs a test beside a hub, on a clock that moves only while everything waits.
func withHub(t *testing.T, test func(*testing.T, *hub.Hub, *fakeStore)) {
	synctest.Test(t, func(t *testing.T) {
		store := &fakeStore{}
		h := hub.New(store, nil, nil, core.DefaultSettings(), false)
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { h.Run(ctx) })
		defer running.Wait()
		defer stop()
		test(t, h, store)
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// report gives the hub an event of the session "s".
func report(t *testing.T, h *hub.Hub, e core.Event) <-chan core.Decision {
	t.Helper()
	e.Session = "s"
	e.At = time.Now()
	decision, err := h.Report(e)
	must(t, err)
	return decision
}

func prompt(t *testing.T, h *hub.Hub, text string) {
	t.Helper()
	time.Sleep(time.Second)
	report(t, h, core.Event{Kind: core.Prompted, Text: text})
}

var approval = core.Event{
	Kind: core.Asked, Request: "r1", Wait: core.WaitDialogShown,
	Call: core.Call{Tool: "Bash", Kind: core.CallRun, Command: "make"},
}

func TestAnAnswerThatCouldNotBeTypedIsLoggedAsReturned(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, store *fakeStore) {
		report(t, h, approval)
		must(t, h.Settle("r1", core.Settlement{Decision: core.Decision{Verdict: core.Allowed}}))
		h.MarkUndelivered("r1")
		h.CatchUp()
		settlements := store.saved.Settlements
		if last := settlements[len(settlements)-1]; last.Outcome != core.HandedBack {
			t.Errorf("the log ends with %+v", last)
		}
	})
}

func TestAQuestionThatIsSentAgainIsAnsweredToItsNewCaller(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, _ *fakeStore) {
		question := core.Event{
			Kind: core.Asked, Request: "q1", Wait: core.WaitAskedSkerry,
			Questions: []core.Question{{Text: "Which?", FreeText: true}},
		}
		first := report(t, h, question)
		second := report(t, h, question)
		h.Abandon("q1", first)
		must(t, core.Do(t.Context(), h, core.Answer{Request: "q1", Answers: []string{"Blue"}}))
		if d := <-second; !slices.Equal(d.Answers, []string{"Blue"}) {
			t.Errorf("the new caller gets %+v", d)
		}
		if d := <-first; d.Verdict != core.Neutral {
			t.Errorf("the old caller gets %+v", d)
		}
	})
}

func TestAStoreThatHangsHoldsUpNoAnswerAndLosesNothing(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, store *fakeStore) {
		hang := make(chan struct{})
		store.set(func() { store.hang = hang })
		began := time.Now()
		decision := report(t, h, approval)
		must(t, h.Settle("r1", core.Settlement{Decision: core.Decision{Verdict: core.Denied}}))
		if d := <-decision; d.Verdict != core.Denied || time.Since(began) > time.Second {
			t.Errorf("after %s the hook gets %+v", time.Since(began), d)
		}
		prompt(t, h, "one")
		prompt(t, h, "two")
		h.CatchUp() // as a screen's query does
		before := h.Latest().Session("s").Revision

		close(hang)
		synctest.Wait()
		if got := store.prompts(); !slices.Equal(got, []string{"one", "two"}) {
			t.Errorf("the log has %q", got)
		}
		if h.Latest().Session("s").Revision == before {
			t.Error("screens are not told that the timeline has caught up")
		}
	})
}

func TestWhatCouldNotBeSavedIsSavedWhenThereIsRoomWithNoFurtherEvent(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, store *fakeStore) {
		store.set(func() { store.failure = core.ErrDiskFull })
		prompt(t, h, "one")
		prompt(t, h, "two")
		time.Sleep(time.Minute)
		if problems := h.Latest().Problems; len(problems) != 1 || !errors.Is(problems[0].Message, core.ErrDiskFull) {
			t.Errorf("the problems are %v", problems)
		}

		store.set(func() { store.failure = nil })
		time.Sleep(time.Minute)
		if got := store.prompts(); !slices.Equal(got, []string{"one", "two"}) || len(h.Latest().Problems) > 0 {
			t.Errorf("the log has %q, and the problems are %v", got, h.Latest().Problems)
		}
	})
}

func TestAnEntryThatCanNeverBeSavedDoesNotBlockTheRest(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, store *fakeStore) {
		store.set(func() { store.failure = errors.New("malformed") })
		prompt(t, h, "bad")
		h.AwaitSaves()
		store.set(func() { store.failure = nil })
		prompt(t, h, "good")
		time.Sleep(time.Minute)
		if got := store.prompts(); !slices.Equal(got, []string{"good"}) {
			t.Errorf("the log has %q", got)
		}
	})
}

func TestErasingAlsoDropsWhatWasWaitingToBeSaved(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, store *fakeStore) {
		store.set(func() { store.failure = core.ErrDiskFull })
		prompt(t, h, "erased")
		must(t, h.ForgetPast())
		prompt(t, h, "later")
		store.set(func() { store.failure = nil })
		time.Sleep(time.Minute)
		if got := store.prompts(); !slices.Equal(got, []string{"later"}) {
			t.Errorf("the log has %q", got)
		}
		if journal := fmt.Sprint(store.journal); strings.Count(journal, "prompted") != 1 {
			t.Errorf("the journal has %s", journal)
		}
	})
}

func TestAWatcherOfManySessionsEndsWithTheNewestAndGetsARequestAtOnce(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, _ *fakeStore) {
		const many = 600
		snapshots, err := h.Watch(t.Context(), core.Person)
		must(t, err)
		for n := range many {
			_, err := h.Report(core.Event{Kind: core.SessionStarted, Session: fmt.Sprint("s", n), At: time.Now()})
			must(t, err)
		}
		if got := len(h.Latest().Sessions); got != many {
			t.Errorf("the latest snapshot has %d sessions", got)
		}
		time.Sleep(time.Second)
		if got := len((<-snapshots).Sessions); got != many {
			t.Errorf("the watcher has %d sessions", got)
		}

		prompt(t, h, "work")
		report(t, h, approval)
		if got := len((<-snapshots).Requests); got != 1 {
			t.Errorf("the watcher has %d requests", got)
		}
	})
}
