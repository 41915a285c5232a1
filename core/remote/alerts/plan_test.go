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
	type story struct {
		change  func(*core.Snapshot)
		reports map[int]core.Presence // by second
		seen    bool
		want    int
	}
	finished := func(s *core.Snapshot) { s.Requests, s.Sessions[0].State = nil, core.Done }
	for name, c := range map[string]story{
		"with no desktop":                {want: 2},
		"in hand, once it waits":         {seen: true, want: 60},
		"no result that the phone had":   {change: finished, seen: true, want: never},
		"at the desk, once it waits":     {reports: map[int]core.Presence{0: atDesk}, want: 60},
		"once the desk is left":          {reports: map[int]core.Presence{0: atDesk, 20: {}}, want: 20},
		"not while it is looked at":      {reports: map[int]core.Presence{0: looking, 100: looking, 200: looking}, want: never},
		"once the desk has gone silent":  {reports: map[int]core.Presence{0: looking}, want: 150},
		"half-way through a countdown":   {change: func(s *core.Snapshot) { s.Requests[0].Deadline = noon.Add(time.Minute) }, reports: map[int]core.Presence{0: atDesk}, want: 30},
		"after the quiet hours":          {change: func(s *core.Snapshot) { s.Settings.QuietHours = "22:00-12:03" }, want: 180},
		"a muted session's request":      {change: func(s *core.Snapshot) { s.Sessions[0].Muted = true }, want: 2},
		"a result":                       {change: finished, want: 2},
		"no result that the island had":  {change: finished, reports: map[int]core.Presence{0: atDesk, 20: {}}, want: never},
		"no result of the quiet hours":   {change: func(s *core.Snapshot) { finished(s); s.Settings.QuietHours = "11:00-12:01" }, want: never},
		"no muted result":                {change: func(s *core.Snapshot) { finished(s); s.Sessions[0].Muted = true }, want: never},
		"no result from before it began": {change: func(s *core.Snapshot) { finished(s); s.Sessions[0].ChangedAt = noon.Add(-time.Hour) }, want: never},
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
		if _, withdrawn := p.step(
			&core.Snapshot{},
			noon,
		); !slices.Equal(sent, slices.DeleteFunc([]int{c.want}, func(n int) bool { return n == never })) ||
			len(withdrawn) != min(len(sent), len(s.Requests)) {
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
		t.Error("what is no time counts")
	}
}
