package storage

import (
	"context"
	"database/sql"

	"skerry/core/store/database"
)

// Seen returns the changes of a session that the user has marked as seen, oldest first.
// They have only their paths, their versions and Ignored.
func (s *Store) Seen(ctx context.Context, session string) ([]Change, error) {
	const query = "SELECT path, before, after, ignored FROM seen WHERE session = ? ORDER BY id"
	scan := func(rows *sql.Rows, c *Change) error {
		return rows.Scan(&c.Path, packed{&c.Before}, packed{&c.After}, &c.Ignored)
	}
	return database.Collect(ctx, s.db, scan, query, session)
}

// MarkSeen records that the user has seen these changes of a session.
func (s *Store) MarkSeen(session string, changes []Change) error {
	return s.forEach("INSERT OR REPLACE INTO seen VALUES (NULL, ?, ?, ?, ?, ?)", changes, func(c Change) []any {
		return []any{session, []byte(c.Path), pack(c.Before), pack(c.After), c.Ignored}
	})
}

// ForgetSeen forgets all that the user has seen of these changes' files in a session.
func (s *Store) ForgetSeen(session string, changes []Change) error {
	return s.forEach("DELETE FROM seen WHERE session = ? AND path = ?", changes, func(c Change) []any {
		return []any{session, []byte(c.Path)}
	})
}

// forEach runs a statement for each change, in one transaction.
func (s *Store) forEach(statement string, changes []Change, arguments func(Change) []any) error {
	return database.Transact(s.db, func(tx *sql.Tx) error {
		prepared, err := tx.Prepare(statement)
		if err != nil {
			return err
		}
		defer prepared.Close()
		for _, c := range changes {
			if _, err := prepared.Exec(arguments(c)...); err != nil {
				return err
			}
		}
		return nil
	})
}
