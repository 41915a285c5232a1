package storage

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"skerry/core/store/database"
)

// MaxTotal is the limit on the size of all checkpoints together, in bytes.
const MaxTotal = 2 << 30

// grace is how long new content is safe from a prune, since a turn may be about to refer to it.
const grace = 10 * time.Minute

// dropTime is how long one transaction spends removing contents. Checkpoints wait for the same connection meanwhile.
const dropTime = 20 * time.Millisecond

// Prune forgets what is older than age. While the store holds over limit bytes, it halves the age and forgets again,
// down to an age of one hour. The projects in use stay.
func (s *Store) Prune(ctx context.Context, now time.Time, age time.Duration, limit int64, inUse []int64) error {
	for ; age >= time.Hour; age /= 2 {
		if err := s.forget(ctx, now.Add(-age), now.Add(-grace), inUse); err != nil {
			return err
		}
		const query = `SELECT (page_count - freelist_count) * page_size
			FROM pragma_page_count, pragma_freelist_count, pragma_page_size`
		var size int64
		err := s.db.QueryRowContext(ctx, query).Scan(&size)
		if err != nil || size <= limit {
			return err
		}
	}
	return nil
}

// Erase forgets everything but the open turns, the projects in use and the content stored since the time from.
// It leaves no trace of the rest in the file.
func (s *Store) Erase(ctx context.Context, from time.Time, inUse []int64) error {
	// Dates in the future come from a clock that was ahead. They are reset, or their rows would count as new.
	future := time.Now().Add(5 * time.Second)
	_, err := s.db.ExecContext(ctx, `DELETE FROM turns WHERE state != 'open';
		DELETE FROM seen;
		UPDATE projects SET used_at = 0 WHERE used_at > ?1;
		UPDATE contents SET stored_at = 0 WHERE stored_at > ?1`, future.UnixMilli())
	if err != nil {
		return err
	}
	err = s.forget(ctx, from, from, inUse)
	return errors.Join(err, database.Scrub(ctx, s.db))
}

// ForgetPrompts blanks the prompts of the chosen turns, and leaves nothing of them in the file.
func (s *Store) ForgetPrompts(ctx context.Context, chosen func(session, prompt string) bool) error {
	const query = "SELECT id, session, data ->> 'prompt' AS prompt FROM turns WHERE prompt IS NOT NULL"
	scan := func(rows *sql.Rows, t *Turn) error { return rows.Scan(&t.ID, &t.Session, &t.Prompt) }
	turns, err := database.Collect(ctx, s.db, scan, query)
	if err != nil {
		return err
	}
	var ids []int64
	for _, t := range turns {
		if chosen(t.Session, t.Prompt) {
			ids = append(ids, t.ID)
		}
	}
	_, err = s.db.ExecContext(ctx, `UPDATE turns SET data = json_remove(data, '$.prompt')
		WHERE id IN (SELECT value FROM json_each(?))`, database.JSON(ids))
	if err != nil {
		return err
	}
	return database.Scrub(ctx, s.db)
}

// forget removes the projects and sessions that were last used before a time, and then the contents that nothing
// refers to. A session's turns go all together, or the remaining turns would be mistaken for the whole session.
func (s *Store) forget(ctx context.Context, before, storedBefore time.Time, inUse []int64) error {
	err := database.Transact(s.db, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `
			UPDATE projects SET used_at = ?3 WHERE id IN (SELECT value FROM json_each(?2));
			DELETE FROM files WHERE project IN (SELECT id FROM projects WHERE used_at < ?1);
			DELETE FROM projects WHERE used_at < ?1;
			DELETE FROM turns WHERE session IN (
				SELECT session FROM turns GROUP BY session HAVING max(at) < ?1 AND NOT max(state = 'open'));
			DELETE FROM seen WHERE session NOT IN (SELECT session FROM turns);
			DELETE FROM staged WHERE turn NOT IN (SELECT id FROM turns);
			DELETE FROM changes WHERE turn NOT IN (SELECT id FROM turns)`,
			before.UnixMilli(), database.JSON(inUse), storedBefore.UnixMilli())
		return err
	})
	if err != nil {
		return err
	}
	// The last 32 bytes of a packed version are its hash.
	scan := func(rows *sql.Rows, hash *[]byte) error { return rows.Scan(hash) }
	unused, err := database.Collect(ctx, s.db, scan, `
		SELECT hash FROM contents EXCEPT SELECT substr(version, -32) FROM files
		EXCEPT SELECT substr(before, -32) FROM changes EXCEPT SELECT substr(after, -32) FROM changes
		EXCEPT SELECT substr(after, -32) FROM seen`)
	for err == nil && len(unused) > 0 {
		unused, err = s.dropSome(ctx, unused, storedBefore)
	}
	return err
}

// dropSome removes the first few of these contents, unless they have been stored again, and returns the other hashes.
func (s *Store) dropSome(ctx context.Context, hashes [][]byte, storedBefore time.Time) (rest [][]byte, err error) {
	err = database.Transact(s.db, func(tx *sql.Tx) error {
		drop, err := tx.PrepareContext(ctx, "DELETE FROM contents WHERE hash = ? AND stored_at < ?")
		if err != nil {
			return err
		}
		defer drop.Close()
		start := time.Now()
		for len(hashes) > 0 && time.Since(start) < dropTime {
			if _, err := drop.Exec(hashes[0], storedBefore.UnixMilli()); err != nil {
				return err
			}
			hashes = hashes[1:]
		}
		_, err = tx.Exec("PRAGMA incremental_vacuum")
		return err
	})
	return hashes, err
}
