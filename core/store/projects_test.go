package store

import (
	"path/filepath"
	"testing"
	"time"

	"skerry/core"
)

func TestOthersInACheckoutAreThoseOfAnotherAgentSinceATime(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "skerry.db"))
	var changes core.StoreBatch
	add := func(id, agent, root string, age time.Duration) {
		session := core.Session{ID: id, Facts: core.Facts{Agent: agent, Root: root}, HeardAt: noon.Add(-age)}
		changes.Sessions = append(changes.Sessions, core.SessionRecord{Session: session})
	}
	add("older", "b", "/api", 23*time.Hour)
	add("latest", "c", "/api", time.Hour)
	add("too old", "b", "/api", 25*time.Hour)
	add("the same agent", "a", "/api", 0)
	add("elsewhere", "b", "/api-worktree", 0)
	must(t, s.Save(changes))
	got, err := s.OthersIn(t.Context(), "/api", "a", noon.Add(-24*time.Hour))
	if err != nil || len(got) != 2 || got[0].ID != "latest" || got[1].ID != "older" {
		t.Errorf("got %+v, %v", got, err)
	}
}
