package hub_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/hub"
	"skerry/platform/process"
)

var agentProcess = process.ID{PID: 7}

// fromAgent starts a session, and returns a context whose calls come from a child of its agent.
func fromAgent(t *testing.T, h *hub.Hub) context.Context {
	runner := core.Runner{ID: agentProcess, Recognised: true}
	report(t, h, core.Event{Kind: core.SessionStarted, Facts: core.Facts{Runner: runner}})
	lineage := []process.ID{{PID: 8}, agentProcess}
	return core.WithCaller(t.Context(), core.Caller{Name: core.FromSocket, Lineage: lineage})
}

func TestARepeatedCommandRunsOnceAndGetsTheSameResult(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, _ *fakeStore) {
		runs := 0
		h.Register(core.OnAction(func(context.Context, core.Stop) error {
			runs++
			return core.ErrNotBusy
		}))
		for _, id := range []string{"a", "a", "b"} {
			err := h.Send(t.Context(), core.Command{ID: id, Action: core.Stop{}})
			if !errors.Is(err, core.ErrNotBusy) {
				t.Errorf("command %s gives %v", id, err)
			}
		}
		if runs != 2 {
			t.Errorf("two commands have run %d times", runs)
		}
	})
}

func TestACallWithNoHandlerOrABadIDIsRefused(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, _ *fakeStore) {
		_, queryErr := core.Ask(t.Context(), h, core.Rules{})
		for name, err := range map[string]error{
			"an unknown query":  queryErr,
			"an unknown action": core.Do(t.Context(), h, core.Quit{}),
			"no id":             h.Send(t.Context(), core.Command{Action: core.Show{}}),
			"a long id":         h.Send(t.Context(), core.Command{ID: strings.Repeat("x", 65), Action: core.Show{}}),
		} {
			if !errors.Is(err, core.NewMessage("error.unsupported")) {
				t.Errorf("%s gives %v", name, err)
			}
		}
	})
}

func TestAnAgentsChildCanLookButCannotAnswerOrOpenATerminal(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, _ *fakeStore) {
		child := fromAgent(t, h)
		unidentified := core.WithCaller(t.Context(), core.Caller{Unidentified: true})
		decision := report(t, h, approval)
		for _, ctx := range []context.Context{child, unidentified} {
			if err := core.Do(ctx, h, core.Deny{Request: "r1"}); !errors.Is(err, core.ErrFromAgent) {
				t.Errorf("its answer gives %v", err)
			}
			if _, err := h.Open(ctx, "s", core.Size{}); !errors.Is(err, core.ErrFromAgent) {
				t.Errorf("opening a terminal gives %v", err)
			}
			must(t, core.Do(ctx, h, core.Show{}))
			snapshot, err := core.Ask(ctx, h, core.CurrentSnapshot{})
			if err != nil || len(snapshot.Requests) != 1 {
				t.Errorf("it sees %+v, %v", snapshot.Requests, err)
			}
		}
		if len(decision) > 0 {
			t.Errorf("the hook gets %+v", <-decision)
		}
	})
}

func TestTheLogSaysWhoAnsweredAndFromWhere(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, store *fakeStore) {
		decision := report(t, h, approval)
		ctx := core.WithCaller(t.Context(), core.Caller{Name: "phone"})
		deny := core.Deny{Request: "r1", Reason: "Not now"}
		must(t, h.Send(ctx, core.Command{ID: "1", Via: core.ViaPhone, Action: deny}))
		if got := <-decision; got.Verdict != core.Denied || got.Reason != "Not now" {
			t.Errorf("the hook gets %+v", got)
		}
		h.AwaitSaves()
		settlements := store.saved.Settlements
		last := settlements[len(settlements)-1]
		if last.By != core.ByPerson || last.From != "phone" || last.Via != core.ViaPhone {
			t.Errorf("the log ends with %+v", last)
		}
	})
}

func TestAShortcutNeedsADesktop(t *testing.T) {
	withHub(t, func(t *testing.T, h *hub.Hub, _ *fakeStore) {
		press := core.PressShortcut{Key: core.AllowKey}
		if err := core.Do(t.Context(), h, press); !errors.Is(err, core.NewMessage("error.noIsland")) {
			t.Errorf("with no desktop it gives %v", err)
		}
		snapshots, err := h.Watch(t.Context(), core.Desktop)
		must(t, err)
		must(t, core.Do(t.Context(), h, press))
		if got := <-snapshots; got.Presses != 1 || got.Pressed != core.AllowKey {
			t.Errorf("the desktop sees %d presses, the last of %q", got.Presses, got.Pressed)
		}
	})
}
