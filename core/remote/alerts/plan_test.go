package alerts

import (
	"slices"
	"testing"
	"time"

	"skerry/core"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func TestAlertsFollowThePerson(t *testing.T) {
	const never = -1
	atDesk := core.Presence{AtDesk: true}
	looking := core.Presence{AtDesk: true, Looking: []string{"s"}}
	type reports = map[int]core.Presence // by second
	type story struct {
		change  func(*core.Snapshot)
		reports reports
		seen    bool
		want    int // the second at which the alert is sent
	}
	finished := func(s *core.Snapshot) {
		s.Requests = nil
		s.Sessions[0].State = core.Done
	}
	countdown := func(s *core.Snapshot) { s.Requests[0].Deadline = noon.Add(time.Minute) }
	quiet := func(s *core.Snapshot) { s.Settings.QuietHours = "22:00-12:03" }
	muted := func(s *core.Snapshot) { s.Sessions[0].Muted = true }
	finishedWhileQuiet := func(s *core.Snapshot) {
		finished(s)
		s.Settings.QuietHours = "11:00-12:01"
	}
	finishedMuted := func(s *core.Snapshot) {
		finished(s)
		muted(s)
	}
	finishedEarlier := func(s *core.Snapshot) {
		finished(s)
		s.Sessions[0].ChangedAt = noon.Add(-time.Hour)
	}
	for name, c := range map[string]story{
		"with no desktop":                {want: 2},
		"in hand, once it waits":         {seen: true, want: 60},
		"no result that the phone had":   {change: finished, seen: true, want: never},
		"at the desk, once it waits":     {reports: reports{0: atDesk}, want: 60},
		"once the desk is left":          {reports: reports{0: atDesk, 20: {}}, want: 20},
		"not while it is looked at":      {reports: reports{0: looking, 100: looking, 200: looking}, want: never},
		"once the desk has gone silent":  {reports: reports{0: looking}, want: 150},
		"half-way through a countdown":   {change: countdown, reports: reports{0: atDesk}, want: 30},
		"after the quiet hours":          {change: quiet, want: 180},
		"a muted session's request":      {change: muted, want: 2},
		"a result":                       {change: finished, want: 2},
		"no result that the island had":  {change: finished, reports: reports{0: atDesk, 20: {}}, want: never},
		"no result of the quiet hours":   {change: finishedWhileQuiet, want: never},
		"no muted result":                {change: finishedMuted, want: never},
		"no result from before it began": {change: finishedEarlier, want: never},
	} {
		s := &core.Snapshot{
			Settings: core.DefaultSettings(),
			Sessions: []core.Session{{ID: "s", State: core.Waiting, ChangedAt: noon}},
			Requests: []core.Request{{ID: "r", Session: "s", AskedAt: noon}},
		}
		if c.change != nil {
			c.change(s)
		}
		p := newPlan(noon)
		sent := []int{}
		for second := range 300 {
			now := noon.Add(time.Duration(second) * time.Second)
			if report, some := c.reports[second]; some {
				p.report(report, now)
			}
			if due, _ := p.step(s, now); len(due) > 0 {
				sent = append(sent, second)
			} else if c.seen {
				p.see([]string{s.Inbox()[0].ID})
			}
		}
		var want []int
		if c.want != never {
			want = []int{c.want}
		}
		_, withdrawn := p.step(&core.Snapshot{}, noon)
		if !slices.Equal(sent, want) || len(withdrawn) != min(len(sent), len(s.Requests)) {
			t.Errorf("%s: it is sent at %v, and %q are withdrawn", name, sent, withdrawn)
		}
	}
}

func TestQuietHoursMaySpanMidnight(t *testing.T) {
	for hour, want := range map[int]bool{21: false, 22: true, 0: true, 6: true, 7: false} {
		if got := core.QuietHours("22:00 - 7:00").Cover(noon.Add(time.Duration(hour-12) * time.Hour)); got != want {
			t.Errorf("at %d it is %v", hour, got)
		}
	}
	if core.QuietHours("night").Valid() || core.QuietHours("").Cover(noon) {
		t.Error("a text that is no span of time counts as quiet hours")
	}
}
