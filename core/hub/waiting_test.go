package hub_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"skerry/core"
	"skerry/core/hub"
)

// hidingApproval returns a request that hides the agent's own dialog.
func hidingApproval(id string) core.Event {
	e := approval
	e.Request = id
	e.Wait = core.WaitDialogHidden
	return e
}

func wantHandedBack(t *testing.T, decision <-chan core.Decision) {
	t.Helper()
	synctest.Wait()
	if len(decision) == 0 {
		t.Error("the hook still waits")
	} else if got := <-decision; got.Verdict != core.Neutral {
		t.Errorf("the hook gets %+v", got)
	}
}

func wantStillWaiting(t *testing.T, decision <-chan core.Decision) {
	t.Helper()
	synctest.Wait()
	if len(decision) > 0 {
		t.Errorf("the hook gets %+v", <-decision)
	}
}

func TestADialogIsHiddenOnlyWhileAPersonWhoMayAnswerIsWatching(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, _ *fakeStore) {
		_, err := h.Watch(t.Context(), core.Program)
		must(t, err)
		_, err = h.Watch(fromAgent(t, h), core.Person)
		must(t, err)
		wantHandedBack(t, report(t, h, hidingApproval("r1")))

		ctx, stopWatching := context.WithCancel(t.Context())
		_, err = h.Watch(ctx, core.Person)
		must(t, err)
		decision := report(t, h, hidingApproval("r2"))
		wantStillWaiting(t, decision)
		stopWatching()
		wantHandedBack(t, decision)
	})
}

func TestARequestExpiresWithNoFurtherEventUnlessItIsExtended(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, _ *fakeStore) {
		h.SetReach(core.Reach{ByPhone: true})
		wait := time.Duration(h.Settings().WaitSeconds) * time.Second
		plain := report(t, h, hidingApproval("plain"))
		extended := report(t, h, hidingApproval("extended"))

		time.Sleep(wait - time.Second)
		wantStillWaiting(t, plain)
		must(t, core.Do(t.Context(), h, core.ExtendRequest{Request: "extended"}))
		time.Sleep(time.Second)
		wantHandedBack(t, plain)
		wantStillWaiting(t, extended)
		time.Sleep(wait)
		wantHandedBack(t, extended)
	})
}

func TestStoppingHandsRequestsBackSavesAndEndsTheWatchers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &fakeStore{}
		h := hub.New(store, nil, nil, core.DefaultSettings(), false)
		snapshots, err := h.Watch(t.Context(), core.Person)
		must(t, err)
		prompt(t, h, "last words")
		decision := report(t, h, approval)

		ctx, stop := context.WithCancel(t.Context())
		stop()
		h.Run(ctx)

		wantHandedBack(t, decision)
		if got := store.prompts(); len(got) != 1 {
			t.Errorf("the log has %q", got)
		}
		<-snapshots // the last snapshot
		if _, open := <-snapshots; open {
			t.Error("the watcher's channel is still open")
		}
		if _, err := h.Report(approval); !errors.Is(err, core.ErrNotRunning) || h.Responsive() {
			t.Errorf("a later event gives %v", err)
		}
	})
}
