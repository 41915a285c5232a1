package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"skerry/core"
)

// Limits on bodies. The entries that they belong to stay.
const (
	maxBody      = 1 << 20
	maxBodyTotal = 256 << 20
	maxBodyAge   = 30 * 24 * time.Hour
)

type statements struct {
	session, event, body, decision *sql.Stmt
}

func (s *statements) prepare(db *sql.DB) error {
	var errs [4]error
	s.session, errs[0] = db.Prepare(`INSERT INTO sessions (id, started_at, live, data) VALUES (?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET live = excluded.live, data = excluded.data`)
	s.event, errs[1] = db.Prepare(`INSERT INTO events (session, at, kind, request, data) VALUES (?, ?, ?, nullif(?, ''), ?)`)
	s.body, errs[2] = db.Prepare(`INSERT INTO bodies (seq, at, size, data) VALUES (last_insert_rowid(), ?, ?, ?)`)
	s.decision, errs[3] = db.Prepare(`INSERT OR REPLACE INTO decisions
		(request, session, at, outcome, verdict, habit, data) VALUES (?, ?, ?, ?, ?, nullif(?, ''), ?)`)
	return errors.Join(errs[:]...)
}

// Save commits changes, all or nothing.
func (s *Store) Save(changes core.Changes) error {
	return transact(s.writer, func(tx *sql.Tx) error {
		for _, record := range changes.Sessions {
			if err := execWithJSON(tx.Stmt(s.statements.session), record, record.ID, record.StartedAt.UnixMilli(), record.Live()); err != nil {
				return err
			}
		}
		for _, entry := range changes.Entries {
			if err := s.saveEntry(tx, entry); err != nil {
				return err
			}
		}
		for _, d := range changes.Settlements {
			err := execWithJSON(tx.Stmt(s.statements.decision), d, d.Request, d.Session, d.At.UnixMilli(), string(d.Outcome), string(d.Verdict), d.Habit)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Store) saveEntry(tx *sql.Tx, entry core.Entry) error {
	rest := core.Entry{Text: entry.Text, Subagent: entry.Subagent, Call: entry.Call, Cwd: entry.Cwd}
	at := entry.At.UnixMilli()
	if err := execWithJSON(tx.Stmt(s.statements.event), rest, entry.Session, at, string(entry.Kind), entry.Request); err != nil {
		return err
	}
	if entry.Body == nil {
		return nil
	}
	body := clipped(*entry.Body)
	return execWithJSON(tx.Stmt(s.statements.body), body, at, len(body.Text)+body.Call.Size())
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
	data, err := json.Marshal(value)
	if err == nil {
		_, err = statement.Exec(append(args, string(data))...)
	}
	return err
}

// Prune drops the oldest bodies, until the rest are within their age and size limits.
func (s *Store) Prune(now time.Time) error { return s.prune(now.Add(-maxBodyAge), maxBodyTotal) }

func (s *Store) prune(before time.Time, total int) error {
	var last sql.NullInt64
	err := s.reader.QueryRow(`SELECT max(seq) FROM (SELECT seq, at, sum(size) OVER (ORDER BY seq DESC) AS newer FROM bodies)
		WHERE at < ? OR newer > ?`, before.UnixMilli(), total).Scan(&last)
	// A few at a time, because hooks wait for the same connection.
	for removed := int64(1); err == nil && last.Valid && removed > 0; {
		var result sql.Result
		result, err = s.writer.Exec("DELETE FROM bodies WHERE seq IN (SELECT seq FROM bodies WHERE seq <= ? LIMIT 32)", last.Int64)
		if err == nil {
			removed, err = result.RowsAffected()
		}
	}
	return err
}
