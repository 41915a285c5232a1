package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"math"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/store/database"
)

const maxPage = core.MaxPage

// entryColumns are the columns that scanEntry reads. They need the events table under the name e, and entryJoins.
const (
	entryColumns = `e.data, e.seq, e.session, e.at, e.kind, coalesce(e.request, ''),
		EXISTS (SELECT 1 FROM bodies WHERE seq = e.seq), coalesce(d.data, 'null'), coalesce(d.outcome, '')`
	entryJoins = ` LEFT JOIN decisions d ON d.request = e.request `
)

// entries returns the rows of a query that selects entryColumns.
func (s *Store) entries(ctx context.Context, query string, args ...any) ([]core.Entry, error) {
	scan := func(rows *sql.Rows, e *core.Entry) error { return scanEntry(rows, e) }
	return database.Collect(ctx, s.reader, scan, query, args...)
}

// scanEntry reads entryColumns into e, and any further columns into more.
func scanEntry(rows *sql.Rows, e *core.Entry, more ...any) error {
	var at int64
	// The outcome comes from its own column. For a request that a crash left open, only that column is updated.
	var outcome core.Outcome
	columns := []any{
		database.JSON(e), &e.Seq, &e.Session, &at, &e.Kind, &e.Request,
		&e.HasBody, database.JSON(&e.Settlement), &outcome,
	}
	err := rows.Scan(append(columns, more...)...)
	e.At = time.UnixMilli(at)
	if e.Settlement != nil {
		e.Settlement.Outcome = outcome
	}
	return err
}

// Timeline answers [core.Timeline]. A tool's end is folded into its start.
func (s *Store) Timeline(ctx context.Context, q core.Timeline) (page core.TimelinePage, err error) {
	edge := cmp.Or(q.From, q.Before)
	at := int64(math.MaxInt64)
	side := "<"
	order := "DESC"
	if q.From != 0 || q.First {
		at = math.MinInt64
		side = ">="
		order = "ASC"
	}
	if edge != 0 {
		if err := s.reader.QueryRowContext(ctx, "SELECT at FROM events WHERE seq = ?", edge).Scan(&at); err != nil {
			return page, err
		}
	}
	limit := min(max(q.Limit, 1), maxPage)
	scan := func(rows *sql.Rows, e *core.Entry) error {
		var result core.Entry
		err := scanEntry(rows, e, database.JSON(&result), &result.Seq, &result.Kind, &result.HasBody)
		if result.Seq != 0 {
			e.Result = &result
		}
		return err
	}
	// r is the end of the tool that e starts. An end is listed on its own only if its start is not in the log.
	query := `SELECT ` + entryColumns + `, coalesce(r.data, '{}'), coalesce(r.seq, 0), coalesce(r.kind, ''),
			EXISTS (SELECT 1 FROM bodies WHERE seq = r.seq)
		FROM events e` + entryJoins + `
		LEFT JOIN events r ON r.seq = CASE e.kind WHEN 'tool-started' THEN coalesce(
			(SELECT min(seq) FROM events WHERE twin = e.twin + 1 AND seq > e.seq),
			(SELECT max(seq) FROM events WHERE twin = e.twin + 1 AND (source > 1 OR e.source > 1))) END
		WHERE e.session = ? AND (e.at, e.seq) ` + side + ` (?, ?) AND e.kind != 'waited'
			AND NOT (e.kind IN ('tool-finished', 'tool-failed') AND EXISTS (SELECT 1 FROM events WHERE twin = e.twin - 1))
		ORDER BY e.at ` + order + `, e.seq ` + order + ` LIMIT ?`
	page.Entries, err = database.Collect(ctx, s.reader, scan, query, q.Session, at, edge, limit+1)
	page.More = len(page.Entries) > limit
	if page.More {
		page.Entries = page.Entries[:limit]
	}
	if order == "DESC" {
		slices.Reverse(page.Entries)
	}
	return page, err
}

// EachEntry visits a session's entries from one time on, in order, until visit returns false.
func (s *Store) EachEntry(ctx context.Context, session string, from time.Time, visit func(core.Entry) bool) error {
	return s.eachWhere(ctx, "TRUE", session, from, visit)
}

// EachEdit is [Store.EachEntry] for the ends of the tools that have changed files.
func (s *Store) EachEdit(ctx context.Context, session string, visit func(core.Entry) bool) error {
	const edits = "e.kind = 'tool-finished' AND e.data -> '$.call.files' IS NOT NULL"
	return s.eachWhere(ctx, edits, session, time.Time{}, visit)
}

// EachRequest is [Store.EachEntry] for requests.
func (s *Store) EachRequest(ctx context.Context, session string, from time.Time, visit func(core.Entry) bool) error {
	return s.eachWhere(ctx, "e.kind = 'asked'", session, from, visit)
}

func (s *Store) eachWhere(
	ctx context.Context, condition, session string, from time.Time, visit func(core.Entry) bool,
) error {
	rows, err := s.reader.QueryContext(ctx, `SELECT `+entryColumns+` FROM events e`+entryJoins+`
		WHERE e.session = ? AND e.at >= ? AND `+condition+` ORDER BY e.at, e.seq`, session, from.UnixMilli())
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var entry core.Entry
		if err := scanEntry(rows, &entry); err != nil || !visit(entry) {
			return err
		}
	}
	return rows.Err()
}

// PromptBefore returns a session's last prompt before a time, or "".
func (s *Store) PromptBefore(ctx context.Context, session string, at time.Time) string {
	const query = "SELECT data FROM events WHERE session = ? AND at < ? AND kind = 'prompted' ORDER BY at DESC LIMIT 1"
	var entry core.Entry
	_ = s.reader.QueryRowContext(ctx, query, session, at.UnixMilli()).Scan(database.JSON(&entry))
	return entry.Text
}

// Limits returns the plan limits as they were last known.
func (s *Store) Limits() (limits []core.PlanLimit) {
	_ = s.reader.QueryRow("SELECT value FROM meta WHERE key = 'limits'").Scan(database.JSON(&limits))
	return limits
}

// EntryBody answers [core.EntryBody].
func (s *Store) EntryBody(ctx context.Context, q core.EntryBody) (core.Body, error) {
	var body core.Body
	err := s.reader.QueryRowContext(ctx, "SELECT data FROM bodies WHERE seq = ?", q.Seq).Scan(database.JSON(&body))
	if errors.Is(err, sql.ErrNoRows) {
		err = core.NewMessage("error.bodyGone")
	}
	return body, err
}
