package store

import (
	"context"
	"database/sql"
	"math"
	"time"

	"skerry/core"
	"skerry/core/database"
)

// A batch is small, because hooks wait for the same connection.
const forgetAtOnce = 500

// Forget removes the log from before a time, with its bodies, decisions and words, and the sessions that had ended by then.
func (s *Store) Forget(ctx context.Context, before time.Time) error {
	return s.forget(ctx, before, before.UnixMilli())
}

// ForgetAll is [Store.Forget] of everything, with what a clock that was ahead has dated after now.
func (s *Store) ForgetAll(ctx context.Context, now time.Time) error {
	return s.forget(ctx, now, math.MaxInt64)
}

func (s *Store) forget(ctx context.Context, importFrom time.Time, at int64) error {
	s.indexing.Lock()
	defer s.indexing.Unlock()
	if _, err := s.writer.Exec("UPDATE meta SET value = max(CAST(value AS INTEGER), ?) WHERE key = 'forgotten'", importFrom.UnixMilli()); err != nil {
		return err
	}
	sessions, err := database.Collect(ctx, s.reader, func(rows *sql.Rows, id *string) error { return rows.Scan(id) },
		"SELECT session FROM events GROUP BY session HAVING min(at) < ?", at)
	for _, session := range sessions {
		for more := true; more && err == nil; {
			more, err = s.forgetSome(ctx, session, at)
		}
	}
	for _, statement := range []string{
		"DELETE FROM decisions WHERE rowid IN (SELECT rowid FROM decisions WHERE at < ?1 AND outcome != 'open' LIMIT ?2)",
		"DELETE FROM responses WHERE id IN (SELECT id FROM responses WHERE at < ?1 LIMIT ?2)",
		"DELETE FROM sessions WHERE id IN (SELECT id FROM sessions WHERE NOT live AND heard_at < ?1 LIMIT ?2)",
		// A bookmark remembers calls that had no result. Its place is enough to keep the file from being read again.
		`UPDATE transcripts SET data = json_remove(data, '$.bookmark.memory') WHERE path IN (SELECT path FROM transcripts
			WHERE data -> '$.bookmark.memory' IS NOT NULL AND session != '' AND session NOT IN (SELECT id FROM sessions) AND ?1 LIMIT ?2)`,
	} {
		for gone := int64(forgetAtOnce); gone == forgetAtOnce && err == nil; {
			var result sql.Result
			if result, err = s.writer.ExecContext(ctx, statement, at, forgetAtOnce); err == nil {
				gone, err = result.RowsAffected()
			}
		}
	}
	if err != nil || len(sessions) == 0 {
		return err
	}
	return s.mergeIndex(ctx)
}

func (s *Store) forgetSome(ctx context.Context, session string, before int64) (more bool, err error) {
	type row struct{ Seq, Word int64 }
	rows, err := database.Collect(ctx, s.reader, func(rows *sql.Rows, r *row) error {
		var at int64
		err := rows.Scan(&r.Seq, &at)
		r.Word = wordID(time.UnixMilli(at), r.Seq)
		return err
	}, "SELECT seq, at FROM events WHERE session = ? AND at < ? LIMIT ?", session, before, forgetAtOnce)
	if err != nil {
		return false, err
	}
	// The numbers at the log's end are used again, so the index has to go back with them.
	return len(rows) == forgetAtOnce, database.Transact(s.writer, func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM words WHERE rowid IN (SELECT value ->> 'Word' FROM json_each(?1));
			DELETE FROM bodies WHERE seq IN (SELECT value ->> 'Seq' FROM json_each(?1));
			DELETE FROM events WHERE seq IN (SELECT value ->> 'Seq' FROM json_each(?1));
			UPDATE meta SET value = min(CAST(value AS INTEGER), coalesce((SELECT max(seq) FROM events), 0)) WHERE key = 'indexed'`, database.JSON(rows))
		return err
	})
}

// mergeIndex drops the words of removed rows, which until then are only marked. It goes on for as long as SQLite finds work.
func (s *Store) mergeIndex(ctx context.Context) (err error) {
	for pages, changed := -64, int64(math.MaxInt64); changed >= 2 && err == nil; pages = 64 {
		err = database.Transact(s.writer, func(tx *sql.Tx) error {
			var before int64
			if err := tx.QueryRowContext(ctx, "SELECT total_changes()").Scan(&before); err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, "INSERT INTO words (words, rank) VALUES ('merge', ?)", pages); err != nil {
				return err
			}
			return tx.QueryRowContext(ctx, "SELECT total_changes() - ?", before).Scan(&changed)
		})
	}
	return err
}

// ForgetChats removes those that were last used before a time.
func (s *Store) ForgetChats(before time.Time) error {
	_, err := s.writer.Exec("DELETE FROM chats WHERE at < ?", before.UnixMilli())
	return err
}

// ForgetBriefs removes the texts that were handed from one session to another, also as prompts. That they were stays in the log.
func (s *Store) ForgetBriefs() error {
	s.indexing.Lock()
	defer s.indexing.Unlock()
	const briefs = `FROM events WHERE kind IN ('took-over', 'reviewing', 'briefed') OR kind = 'prompted' AND instr(data ->> 'text', ?1)`
	return database.Transact(s.writer, func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM words WHERE rowid IN (SELECT at / 60000 << ?2 | seq `+briefs+`);
			DELETE FROM bodies WHERE seq IN (SELECT seq `+briefs+`);
			UPDATE events SET data = json_set(data, '$.text', '…') WHERE seq IN (SELECT seq `+briefs+`)`, core.BriefMark, seqBits)
		return err
	})
}

// Scrub leaves nothing that has been removed in the index or in the files.
func (s *Store) Scrub(ctx context.Context) error {
	s.indexing.Lock()
	defer s.indexing.Unlock()
	return s.rewrite(func() error {
		if _, err := s.writer.ExecContext(ctx, "INSERT INTO words (words) VALUES ('optimize')"); err != nil {
			return err
		}
		return database.Scrub(ctx, s.writer)
	})
}
