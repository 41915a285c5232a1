package hub_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/hub"
)

func TestAJournaledEventWaitsForNoSaveAndIsSavedForAQueryOrSoonAfter(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, store *fakeStore) {
		prompt(t, h, "one")
		if len(store.journal) != 1 || len(store.prompts()) > 0 || h.Unsaved("s") == nil {
			t.Errorf("the journal has %+v, and the log %q", store.journal, store.prompts())
		}
		h.CatchUp()
		if got := store.prompts(); !slices.Equal(got, []string{"one"}) || h.Unsaved("s") != nil {
			t.Errorf("a query sees %q", got)
		}
		prompt(t, h, "two")
		time.Sleep(3 * time.Second)
		if got := store.prompts(); !slices.Equal(got, []string{"one", "two"}) {
			t.Errorf("the log has %q", got)
		}
	})
}

func TestWithoutTheJournalAnEventWaitsForItsSaveButAVerdictDoesNot(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, store *fakeStore) {
		store.set(func() { store.journalFailure = core.ErrDiskFull })
		prompt(t, h, "one")
		if got := store.prompts(); !slices.Equal(got, []string{"one"}) {
			t.Errorf("the log has %q", got)
		}

		hang := make(chan struct{})
		defer close(hang)
		store.set(func() { store.hang = hang })
		began := time.Now()
		decision := report(t, h, approval)
		go func() { _ = h.Settle("r1", core.Settlement{Decision: core.Decision{Verdict: core.Allowed}}) }()
		if d := <-decision; d.Verdict != core.Allowed || time.Since(began) > 0 {
			t.Errorf("after %s the hook gets %+v", time.Since(began), d)
		}
	})
}

func TestHooksAreSlowedForAStoreThatFallsBehindSoThatNothingIsDropped(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, store *fakeStore) {
		const many = 200
		store.set(func() { store.takes = 400 * time.Millisecond })
		text := strings.Repeat("x", 512<<10)
		for range many {
			report(t, h, core.Event{Kind: core.Replied, Text: text})
		}
		h.AwaitSaves()
		lacksBody := func(e core.Entry) bool { return e.Body == nil }
		if len(store.saved.Entries) != many || slices.ContainsFunc(store.saved.Entries, lacksBody) {
			t.Errorf("the log has %d entries, or some lack their text", len(store.saved.Entries))
		}
	})
}

func TestWatchersHearOfAChangeOfStateAtOnceAndOfProgressInTheEnd(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, _ *fakeStore) {
		feature, err := h.WatchStates(t.Context())
		must(t, err)
		person, err := h.Watch(t.Context(), core.Person)
		must(t, err)
		latest := func(check func(core.Session) bool) {
			t.Helper()
			for _, snapshots := range []<-chan core.Snapshot{feature, person} {
				if len(snapshots) == 0 || !check((<-snapshots).Sessions[0]) {
					t.Error("a watcher is behind")
				}
			}
		}
		prompt(t, h, "work")
		latest(func(s core.Session) bool { return s.State == core.Working })
		report(t, h, core.Event{Kind: core.ToolStarted, Call: approval.Call})
		if len(feature)+len(person) > 0 {
			t.Error("a step has woken a watcher at once")
		}
		time.Sleep(5 * time.Second)
		latest(func(s core.Session) bool { return s.Steps == 1 })
		report(t, h, core.Event{Kind: core.ToolStarted, Call: approval.Call})
		report(t, h, core.Event{Kind: core.TurnDone})
		latest(func(s core.Session) bool { return s.State == core.Done })
	})
}
