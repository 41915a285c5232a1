package triage_test

import (
	"testing"
	"time"

	"skerry/core"
	"skerry/ui/present/triage"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// everyKind has a session in each state and filing, with and without a request.
func everyKind() *core.Snapshot {
	snapshot := &core.Snapshot{}
	states := []core.State{core.Working, core.Waiting, core.Idle, core.Done, core.Failed, core.Ended}
	filings := []core.Filing{{}, {Pinned: true}, {Archived: true}, {SnoozedUntil: noon.Add(time.Hour)}}
	for _, state := range states {
		for _, filing := range filings {
			for _, dismissed := range []bool{false, true} {
				s := core.Session{ID: core.NewID(), State: state, Filing: filing, Dismissed: dismissed, ChangedAt: noon}
				snapshot.Sessions = append(snapshot.Sessions, s)
				if state == core.Waiting && !dismissed {
					snapshot.Requests = append(snapshot.Requests, core.Request{ID: core.NewID(), Session: s.ID})
				}
			}
		}
	}
	return snapshot
}

func TestEveryLiveSessionIsInOneGroupHoweverTheListIsGrouped(t *testing.T) {
	snapshot := everyKind()
	rows := triage.Rows(snapshot, &snapshot.Sessions[0])
	for _, groups := range [][]triage.Group{triage.BySection(rows), triage.ByProject(rows)} {
		times := map[string]int{}
		for _, group := range groups {
			for _, row := range group.Rows {
				times[row.Session.ID]++
			}
		}
		for _, s := range snapshot.Sessions {
			if times[s.ID] > 1 || s.Live() && times[s.ID] == 0 {
				t.Errorf("%+v is listed %d times", s, times[s.ID])
			}
		}
	}
}

func TestNoOfferAnswersARequestAndTheCoreTakesEveryOne(t *testing.T) {
	for _, row := range triage.Rows(everyKind()) {
		for _, offer := range triage.Offers(row) {
			actions := offer.Actions
			if offer.Verb == triage.Snooze {
				actions = triage.SnoozeFor(offer, time.Minute)
			}
			switch action := actions[0].(type) {
			case core.Triage:
				session := *row.Session
				if err := action.Apply(&session, noon); err != nil {
					t.Errorf("%s is offered for %+v, but: %v", offer.Verb, row.Session, err)
				}
			case core.Dismiss, core.Mute, core.Stop:
			default:
				t.Errorf("%s sends %T", offer.Verb, action)
			}
		}
	}
}

func TestUndoingAnArchivingGivesBackThePinAndTheUnreadResult(t *testing.T) {
	before := core.Session{ID: "s", State: core.Done, Filing: core.Filing{Pinned: true}}
	after := before
	_, undo := triage.Undo(triage.Archive, []triage.Row{triage.RowOf(&core.Snapshot{}, &before)})
	for _, action := range append([]core.Action{core.Triage{Change: core.Archive}}, undo...) {
		if err := action.(core.Triage).Apply(&after, noon); err != nil {
			t.Fatal(err)
		}
	}
	if after.Filing != before.Filing || !after.Unread() {
		t.Errorf("the session is %+v", after)
	}
}

func TestTheLastSnoozeEndsAtTheNextNineOClock(t *testing.T) {
	for hour, want := range map[int]time.Duration{7: 2 * time.Hour, 9: 24 * time.Hour, 23: 10 * time.Hour} {
		choices := triage.SnoozeChoices(time.Date(2026, 3, 2, hour, 0, 0, 0, time.UTC))
		if got := choices[len(choices)-1].Length; got != want {
			t.Errorf("at %d o'clock it lasts %v", hour, got)
		}
	}
}
