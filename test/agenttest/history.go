package agenttest

import (
	"errors"
	"fmt"
	"os"
	"time"

	"skerry/core"
	"skerry/core/store"
)

// StorePast writes count ended sessions to the box's database, an hour apart. "Past session 1" is the latest.
func (b *Box) StorePast(count int) {
	b.T.Helper()
	var changes core.StoreBatch
	for n := 1; n <= count; n++ {
		at := time.Now().Add(-time.Duration(n) * time.Hour)
		session := core.Session{ID: core.NewID(), State: core.Ended, StartedAt: at, HeardAt: at}
		session.Facts = core.Facts{Agent: "codex", Badge: "CX", Project: "api", Title: fmt.Sprint("Past session ", n)}
		changes.Sessions = append(changes.Sessions, core.SessionRecord{Session: session, Phase: core.Ended})
	}
	Must(b.T, os.MkdirAll(b.Path(".skerry"), 0o700))
	db, err := store.Open(b.Path(".skerry/skerry.db"))
	Must(b.T, err)
	Must(b.T, errors.Join(db.Save(changes), db.Close()))
}
