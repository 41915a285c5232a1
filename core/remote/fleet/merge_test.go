package fleet

import (
	"testing"
	"time"

	"skerry/core"
)

func TestAnotherMachinesClockIsCorrectedAndItCannotTakeAnIdOfThisOne(t *testing.T) {
	f, now := &Fleet{}, time.Now()
	m := &machine{Fleet: f, name: "far", knownIDs: map[string]bool{}}
	f.machines = []*machine{m}
	there := core.Snapshot{
		Behind:   time.Minute,
		Sessions: []core.Session{{ID: "session-here"}, {ID: "session-there"}, {ID: "s"}},
		Requests: []core.Request{
			{ID: "request-here", Session: "session-there"},
			{ID: "request-forged", Session: "session-here"},
			{ID: "request-there", Session: "session-there", Deadline: now},
		},
	}
	m.applySnapshot(&connection{}, there, core.Program)
	all := f.merge(
		core.Snapshot{
			Sessions: []core.Session{{ID: "session-here"}},
			Requests: []core.Request{{ID: "request-here", Session: "session-here"}},
		},
	)
	if len(all.Sessions) != 2 || all.Session("session-here").Machine != "" || len(all.Requests) != 2 ||
		all.Requests[0].Session != "session-here" ||
		!all.Requests[1].Deadline.Equal(now.Add(time.Minute)) {
		t.Errorf("it shows %+v", all)
	}
}
