package fleet

import (
	"testing"
	"time"

	"skerry/core"
)

func TestAnotherMachinesClockIsCorrectedAndItCannotTakeAnIdOfThisOne(t *testing.T) {
	f := &Fleet{}
	now := time.Now()
	m := &machine{Fleet: f, name: "far", knownIDs: map[string]bool{}}
	f.machines = []*machine{m}
	there := core.Snapshot{
		ClockLag: time.Minute,
		Sessions: []core.Session{{ID: "session-here"}, {ID: "session-there"}, {ID: "s"}},
		Requests: []core.Request{
			{ID: "request-here", Session: "session-there"},
			{ID: "request-forged", Session: "session-here"},
			{ID: "request-there", Session: "session-there", Deadline: now},
		},
	}
	m.applySnapshot(&connection{}, there, core.Program)
	all := f.merge(core.Snapshot{
		Sessions: []core.Session{{ID: "session-here"}},
		Requests: []core.Request{{ID: "request-here", Session: "session-here"}},
	})
	if len(all.Sessions) != 2 || len(all.Requests) != 2 {
		t.Fatalf("it shows %+v", all)
	}
	if all.Session("session-here").Machine != "" || all.Requests[0].Session != "session-here" {
		t.Errorf("the other machine has taken an id: %+v", all)
	}
	if deadline := all.Requests[1].Deadline; !deadline.Equal(now.Add(time.Minute)) {
		t.Errorf("the deadline is %v", deadline)
	}
}
