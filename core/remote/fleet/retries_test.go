package fleet_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
)

// losesTheAnswer sends a message that arrives, and whose answer is lost.
func (d *desk) losesTheAnswer(action core.Action) {
	d.T.Helper()
	failure := make(chan error)
	d.tap.Meddle(dropToDevice)
	go func() { failure <- core.Do(d.T.Context(), d.phone, action) }()
	agenttest.Eventually(
		d.T,
		"it has arrived",
		func() bool { return len(agenttest.Query(d.Core, core.OutboxItems{})) > 0 },
	)
	d.Quit() // a link that comes back to another run of Skerry leaves the fate of the command unknown
	d.tap.Meddle(nil)
	d.tap.Shut(false)
	d.Core = d.StartCore(agents.All{})
	if err := <-failure; !errors.Is(err, core.ErrUnsure) {
		d.T.Fatalf("the first try gives %v", err)
	}
}

func TestAMessageThatIsTriedAgainArrivesOnceAndOneThatIsRepeatedArrivesTwice(t *testing.T) {
	d := newDesk(t)
	d.Actor(claude, "s", "api").Prompt("Paint")
	seen := d.sees("the session", func(s *core.Snapshot) bool { return len(s.Sessions) == 1 })
	message := core.SendMessage{Session: seen.Sessions[0].ID, Text: "Go on"}
	d.losesTheAnswer(message)
	for tries := 1; tries <= 2; tries++ {
		d.do(d.phone, message)
		if items := agenttest.Query(d.Core, core.OutboxItems{}); len(items) != tries {
			t.Errorf("after %d more tries, the outbox has %+v", tries, items)
		}
	}
}

func TestAnUploadReportsItsProgressAndSendsNothingOnceItIsCancelled(t *testing.T) {
	d := newDesk(t)
	d.Actor(claude, "s", "api").Prompt("Paint")
	d.Write("photo", strings.Repeat("x", 1<<20))
	seen := d.sees("the session", func(s *core.Snapshot) bool { return len(s.Sessions) == 1 })
	action := core.SendFiles{Session: seen.Sessions[0].ID, Paths: []string{d.Path("photo")}}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := core.Do(core.WithUploadProgress(ctx, func(float64) { cancel() }), d.phone, action)
	if items := agenttest.Query(d.Core, core.OutboxItems{}); !errors.Is(err, context.Canceled) || len(items) > 0 {
		t.Errorf("it gives %v, and the outbox has %+v", err, items)
	}
	var shares []float64
	note := func(share float64) { shares = append(shares, share) }
	agenttest.Must(t, core.Do(core.WithUploadProgress(t.Context(), note), d.phone, action))
	if len(shares) < 4 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
		t.Errorf("the progress was %v", shares)
	}
}

func TestAPhoneWithNoLinkGetsAnErrorAndNotAnEmptyList(t *testing.T) {
	d := newDesk(t)
	d.tap.Shut(true)
	d.sees("it is offline", func(s *core.Snapshot) bool { return s.Machines[0].State == core.LinkDown })
	for _, query := range []core.Query{core.Search{Text: "a", Limit: 1}, core.History{Limit: 1}, core.OutboxItems{}} {
		if err := d.phone.Ask(
			t.Context(),
			query,
			query.NewAnswer(),
		); !errors.Is(
			err,
			core.NewMessage("fleet.offline", "Name", ""),
		) {
			t.Errorf("%T gives %v", query, err)
		}
	}
}

func TestAPhoneLearnsOfItsOwnSubscriptionAndOfNoOtherDevice(t *testing.T) {
	d := newDesk(t)
	other, _ := agenttest.NewPhone(t, t.TempDir())
	d.do(other, core.Join{Link: d.invite().Link, As: "Other"})
	alertsAre := func(state core.AlertState) func(*core.Snapshot) bool {
		return func(s *core.Snapshot) bool { return s.Machines[0].Alerts == state && s.Devices == nil }
	}
	d.do(other, core.Subscribe{Ntfy: "http://127.0.0.1:9/topic"})
	agenttest.Sees(t, other, "it has alerts", alertsAre(core.AlertsOn))
	d.sees("this phone has none", alertsAre(core.AlertsOff))
}
