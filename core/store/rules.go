package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/store/database"
)

// SeenRules returns the ids of the allow rules that the user knows about.
// If they cannot be read it returns none, and all rules are announced again.
func (s *Store) SeenRules() (ids []string) {
	_ = s.reader.QueryRow("SELECT value FROM meta WHERE key = 'seen-rules'").Scan(database.JSON(&ids))
	return ids
}

// SetSeenRules replaces the ids that [Store.SeenRules] returns.
func (s *Store) SetSeenRules(ids []string) error {
	return s.writeSoon("INSERT OR REPLACE INTO meta VALUES ('seen-rules', ?)", database.JSON(slices.Clone(ids)))
}

// TimesAllowed counts the requests of one habit that a person has allowed. After a failure it returns 0.
func (s *Store) TimesAllowed(ctx context.Context, habit string) (count int) {
	_ = s.reader.QueryRowContext(ctx, "SELECT count(*) FROM decisions WHERE habit = ?", habit).Scan(&count)
	return count
}

// PastRequests returns the latest approvals whose call is still kept whole, newest first.
func (s *Store) PastRequests(ctx context.Context) ([]core.PastRequest, error) {
	const query = `SELECT e.at, e.data, b.data, s.data, d.verdict
		FROM events e JOIN bodies b USING (seq) JOIN sessions s ON s.id = e.session JOIN decisions d USING (request)
		WHERE e.request IS NOT NULL AND b.size < 65536 AND e.data ->> 'call' IS NOT NULL
		ORDER BY e.seq DESC LIMIT ?`
	scan := func(rows *sql.Rows, past *core.PastRequest) error {
		var at int64
		var entry core.Entry
		var body core.Body
		var session core.Session
		err := rows.Scan(&at, database.JSON(&entry), database.JSON(&body), database.JSON(&session), &past.Verdict)
		past.At = time.UnixMilli(at)
		past.Subject = core.Subject{Agent: session.Agent, Root: session.Root, Cwd: entry.Cwd, Call: body.Call}
		return err
	}
	return database.Collect(ctx, s.reader, scan, query, maxPage)
}
