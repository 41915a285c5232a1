package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/store/database"
)

// Limits on bodies. The entries that they belong to stay.
const (
	maxBody      = 1 << 20
	maxBodyTotal = 256 << 20
	maxBodyAge   = 30 * 24 * time.Hour
)

const rowsAtOnce = 500

// Save commits changes, all or nothing.
func (s *Store) Save(changes core.Changes) error {
	err := s.transactNow(func(tx *sql.Tx) error {
		if err := s.saveChanges(tx, changes); err != nil {
			return err
		}
		return markJournaled(tx, changes.Journaled)
	})
	if err == nil {
		s.releaseJournal(changes.Journaled)
	}
	return err
}

func (s *Store) saveChanges(tx *sql.Tx, changes core.Changes) error {
	for _, record := range changes.Sessions {
		if err := s.saveSession(tx, record); err != nil {
			return err
		}
	}
	for _, r := range changes.Rewinds {
		if err := s.rewind(tx, r); err != nil {
			return err
		}
	}
	// Rows are large, and a busy second brings thousands.
	for entries := range slices.Chunk(changes.Entries, rowsAtOnce) {
		rows, err := rowsOf(entries)
		if err != nil {
			return err
		}
		if err := s.saveRows(tx, rows, fromHook); err != nil {
			return err
		}
	}
	for _, d := range changes.Settlements {
		err := execWithJSON(tx.Stmt(s.statements.decision), d,
			d.Request, d.Session, d.At.UnixMilli(), string(d.Outcome), string(d.Verdict), d.Habit)
		if err != nil {
			return err
		}
	}
	if changes.Limits == nil {
		return nil
	}
	_, err := tx.Exec("INSERT OR REPLACE INTO meta VALUES ('limits', ?)", database.JSON(changes.Limits))
	return err
}

func (s *Store) saveSession(tx *sql.Tx, r core.SessionRecord) error {
	repository := cmp.Or(r.Repository, r.Hosting.Worktree.Repository)
	return execWithJSON(tx.Stmt(s.statements.session), &r,
		r.ID, r.StartedAt.UnixMilli(), r.HeardAt.UnixMilli(), r.Live(), r.Agent, r.Root, repository)
}

func withoutColumns(entry core.Entry) core.Entry {
	entry.Session = ""
	entry.Kind = ""
	entry.At = time.Time{}
	entry.Request = ""
	return entry
}

// clipped shares maxBody among a body's texts, first come first served.
func clipped(body core.Body) core.Body {
	body.Call.Changes = append([]core.FileChange(nil), body.Call.Changes...)
	texts := []*string{&body.Text, &body.Call.Command, &body.Call.Input, &body.Call.Reason}
	for i := range body.Call.Changes {
		texts = append(texts, &body.Call.Changes[i].Diff)
	}
	left := maxBody
	for _, text := range texts {
		*text = core.Clip(*text, left)
		left = max(left-len(*text), 0)
	}
	return body
}

// execWithJSON runs a statement whose last argument is value, as JSON.
func execWithJSON(statement *sql.Stmt, value any, args ...any) error {
	_, err := statement.Exec(append(args, database.JSON(value))...)
	return err
}

// Prune drops the oldest bodies, until the rest are within their age and size limits.
func (s *Store) Prune(now time.Time) error { return s.prune(now.Add(-maxBodyAge), maxBodyTotal) }

func (s *Store) prune(before time.Time, total int) error {
	defer s.bodiesSummed.Store(false)
	doomed, err := database.Collect(
		context.Background(),
		s.reader,
		func(rows *sql.Rows, seq *int64) error { return rows.Scan(seq) },
		`SELECT seq FROM (SELECT seq, at, sum(size) OVER (ORDER BY at DESC, seq DESC) AS newer FROM bodies) WHERE at < ? OR newer > ?`,
		before.UnixMilli(),
		total,
	)
	// A few at a time, because hooks wait for the same connection.
	for few := range slices.Chunk(doomed, 32) {
		if err == nil {
			_, err = s.writer.Exec("DELETE FROM bodies WHERE seq IN (SELECT value FROM json_each(?))", database.JSON(few))
		}
	}
	return err
}
