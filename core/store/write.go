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

// These are the limits on bodies, the full texts of entries. An entry stays when its body is pruned.
const (
	maxBody      = 1 << 20
	maxBodyTotal = 256 << 20
	maxBodyAge   = 30 * 24 * time.Hour
)

const rowsAtOnce = 500

// Save commits changes, all or nothing.
func (s *Store) Save(changes core.StoreBatch) error {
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

func (s *Store) saveChanges(tx *sql.Tx, changes core.StoreBatch) error {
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
	// Rows are made a few at a time, since they are large and a busy second brings thousands.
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
			d.Request, d.Session, d.At.UnixMilli(), string(d.Outcome), string(d.Verdict), d.RepeatKey)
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

// rewind dates a session's entries that are later than r.To at that time.
func (s *Store) rewind(tx *sql.Tx, r core.Rewind) error {
	_, err := tx.Exec("UPDATE events SET at = ?2 WHERE session = ?1 AND at > ?2", r.Session, r.To.UnixMilli())
	return err
}

// withoutColumns clears the fields of an entry that have their own columns, so that its JSON does not repeat them.
func withoutColumns(entry core.Entry) core.Entry {
	entry.Session = ""
	entry.Kind = ""
	entry.At = time.Time{}
	entry.Request = ""
	return entry
}

// clipped cuts a body's texts to maxBody in all. Earlier texts get their share first.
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
	const findOld = `SELECT seq FROM (SELECT seq, at, sum(size) OVER (ORDER BY at DESC, seq DESC) AS newer FROM bodies)
		WHERE at < ? OR newer > ?`
	old, err := collectValues[int64](context.Background(), s.reader, findOld, before.UnixMilli(), total)
	if err != nil {
		return err
	}
	// Bodies are removed a few at a time, because hooks wait for the same connection.
	const remove = "DELETE FROM bodies WHERE seq IN (SELECT value FROM json_each(?))"
	for few := range slices.Chunk(old, 32) {
		if _, err := s.writer.Exec(remove, database.JSON(few)); err != nil {
			return err
		}
	}
	return nil
}
