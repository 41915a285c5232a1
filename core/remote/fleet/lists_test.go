package fleet_test

import (
	"fmt"
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

func endSessions(c *agenttest.Core, prefix string, count int) {
	var events []core.Event
	for n := range count {
		id := fmt.Sprintf("%s%012d", prefix, n)
		at := time.Now().Add(time.Duration(n-count) * time.Minute)
		events = append(events,
			core.Event{Kind: core.SessionStarted, Session: id, At: at},
			core.Event{Kind: core.SessionEnded, Session: id, At: at})
	}
	_, err := c.Hub.Report(events...)
	agenttest.Must(c.T, err)
	c.Hub.AwaitSaves()
}

func TestHistoryPagesThroughEveryMachine(t *testing.T) {
	desk := workstation(t, "desk")
	laptop := workstation(t, "laptop")
	invitation := agenttest.Query(desk, core.Invite{Listen: "127.0.0.1:0"})
	agenttest.Must(t, core.Do(t.Context(), laptop.Fleet, core.Join{Link: invitation.Link}))
	agenttest.Sees(t, laptop.Fleet, "the desk", func(s *core.Snapshot) bool { return s.Machines[0].State == core.LinkUp })
	endSessions(laptop, "aaaa", 600)
	endSessions(desk, "bbbb", 520)

	listed := map[string]bool{}
	for skip := 0; skip < 1500; skip += core.MaxPage {
		page, err := core.Ask(t.Context(), laptop.Fleet, core.History{Skip: skip, Limit: core.MaxPage})
		agenttest.Must(t, err)
		for _, session := range page {
			listed[session.ID] = true
		}
	}
	if len(listed) != 1120 {
		t.Errorf("it lists %d sessions", len(listed))
	}
}
