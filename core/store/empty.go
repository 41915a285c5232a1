package store

import (
	"context"
	"database/sql"
	"errors"

	"skerry/core/store/database"
)

// emptyLog removes all entries, with their bodies and search index, and leaves them in free pages for [Store.Scrub].
//
// SQLite empties a table a page at a time, not a row at a time, if it has no triggers. The triggers only keep the
// index up to date, so they are dropped for the length of this transaction.
func (s *Store) emptyLog(ctx context.Context) error {
	s.reader.catchUp()
	conn, err := s.writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Otherwise every freed page would be written twice more, as zeros.
	if _, err := conn.ExecContext(ctx, "PRAGMA secure_delete = FAST"); err != nil {
		return err
	}
	err = emptyTables(ctx, conn)
	_, resetErr := conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA secure_delete = ON")
	return database.Explain(errors.Join(err, resetErr))
}

func emptyTables(ctx context.Context, conn *sql.Conn) error {
	// A transaction whose context ends would be rolled back in the background, while the connection is still in use.
	tx, err := conn.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails once the transaction has been committed
	var drop, create string
	err = tx.QueryRow(`SELECT group_concat('DROP TRIGGER ' || name, ';'), group_concat(sql, ';')
		FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'events'`).Scan(&drop, &create)
	if err != nil {
		return err
	}
	const deleteAll = "DELETE FROM blocks; DELETE FROM bodies; DELETE FROM events"
	if _, err := tx.Exec(drop + "; " + deleteAll + "; " + create); err != nil {
		return err
	}
	if _, err := tx.Exec("INSERT OR REPLACE INTO meta VALUES ('unscrubbed', 1)"); err != nil {
		return err
	}
	return tx.Commit()
}

// FinishErasing scrubs the files if Skerry was killed between emptying the log and scrubbing.
func (s *Store) FinishErasing(ctx context.Context) error {
	var owed bool
	err := s.reader.QueryRowContext(ctx, "SELECT count(*) FROM meta WHERE key = 'unscrubbed'").Scan(&owed)
	if err != nil || !owed {
		return err
	}
	return s.Scrub(ctx)
}
