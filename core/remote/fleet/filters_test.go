package fleet_test

import (
	"testing"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

func TestHistoryIsFilteredOnEveryMachine(t *testing.T) {
	desk := workstation(t, "desk")
	laptop := workstation(t, "laptop")
	invitation := agenttest.Query(desk, core.Invite{Listen: "127.0.0.1:0"})
	agenttest.Must(t, core.Do(t.Context(), laptop.Fleet, core.Join{Link: invitation.Link}))
	seen := agenttest.Sees(t, laptop.Fleet, "the desk", func(s *core.Snapshot) bool {
		return s.Machines[0].State == core.LinkUp
	})
	endSessions(laptop, "aaaa", 30)
	endSessions(desk, "bbbb", 520)

	name := seen.Machines[0].Name
	longAgo := time.Now().Add(-10*time.Minute - 30*time.Second)
	for filter, want := range map[core.HistoryFilter]int{
		{Here: true}:                 30,
		{Machine: name}:              520,
		{Machine: name, To: longAgo}: 510,
		{From: longAgo}:              20,
		{Agent: "nobody"}:            0,
	} {
		found, err := core.Ask(t.Context(), core.WithPaging(laptop.Fleet), core.History{HistoryFilter: filter, Limit: 999})
		if err != nil || len(found) != want {
			t.Errorf("%+v finds %d sessions, not %d: %v", filter, len(found), want, err)
		}
	}
	if kinds, _ := core.Ask(t.Context(), laptop.Fleet, core.HistoryKinds{}); len(kinds) != 2 {
		t.Errorf("there are %d kinds", len(kinds))
	}
}
