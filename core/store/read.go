package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math"
	"time"

	"skerry/core"
)

const maxPage = 500

// LiveSessions gives the sessions that had not ended, oldest first.
func (s *Store) LiveSessions(ctx context.Context) ([]core.SessionRecord, error) {
	return collect(ctx, s.reader, func(rows *sql.Rows, record *core.SessionRecord) error {
		return rows.Scan(asJSON{record})
	}, "SELECT data FROM sessions WHERE live ORDER BY started_at")
}

// Activity answers [core.Activity].
func (s *Store) Activity(ctx context.Context, q core.Activity) ([]core.Entry, error) {
	if q.Before == 0 {
		q.Before = math.MaxInt64
	}
	return collect(ctx, s.reader, scanEntry, `
		SELECT e.data, e.seq, e.session, e.at, e.kind, coalesce(e.request, ''), b.seq IS NOT NULL,
			coalesce(d.data, 'null'), coalesce(d.outcome, '')
		FROM events e LEFT JOIN bodies b USING (seq) LEFT JOIN decisions d USING (request)
		WHERE e.session = ? AND e.seq < ? ORDER BY e.seq DESC LIMIT ?`,
		q.Session, q.Before, min(max(q.Limit, 1), maxPage))
}

func scanEntry(rows *sql.Rows, e *core.Entry) error {
	var at int64
	var outcome core.Outcome // the column, which alone is changed for requests that a crash left open
	err := rows.Scan(asJSON{e}, &e.Seq, &e.Session, &at, &e.Kind, &e.Request, &e.HasBody, asJSON{&e.Settlement}, &outcome)
	if e.At = time.UnixMilli(at); e.Settlement != nil {
		e.Settlement.Outcome = outcome
	}
	return err
}

// EntryBody answers [core.EntryBody].
func (s *Store) EntryBody(ctx context.Context, q core.EntryBody) (core.Body, error) {
	var body core.Body
	err := s.reader.QueryRowContext(ctx, "SELECT data FROM bodies WHERE seq = ?", q.Seq).Scan(asJSON{&body})
	if errors.Is(err, sql.ErrNoRows) {
		err = core.Say("error.bodyGone")
	}
	return body, err
}

func collect[T any](ctx context.Context, db *sql.DB, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var item T
		if err := scan(rows, &item); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

// asJSON scans a column of JSON into a value.
type asJSON struct{ into any }

func (a asJSON) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), a.into)
}
