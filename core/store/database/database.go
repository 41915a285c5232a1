// Package database opens, migrates and scrubs Skerry's SQLite files, and has helpers for their queries.
package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"skerry/core"
)

// Scripts returns the migrations in an embedded folder, in order of name. A released script never changes, and a
// database's format is the number of scripts that it has had.
func Scripts(files fs.FS) []string {
	names, _ := fs.Glob(files, "migrations/*.sql")
	scripts := make([]string, len(names))
	for i, name := range names {
		script, _ := fs.ReadFile(files, name)
		scripts[i] = string(script)
	}
	return scripts
}

// Open opens or creates the database at path and brings it up to date.
// A database that is damaged, or from a newer Skerry, is refused and left as it is.
func Open(path string, scripts []string, options ...string) (writer *sql.DB, err error) {
	if err := Check(path, scripts); err != nil {
		return nil, err
	}
	// The file is made here, since SQLite would make it readable by all. SQLite copies its mode to the side files.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, Unusable(path, err)
	}
	_ = file.Close()
	writer = Connect(path, strings.Join(append(options, WriterOptions), "&"))
	if err := Migrate(writer, scripts); err != nil {
		return nil, Unusable(path, errors.Join(err, writer.Close()))
	}
	return writer, nil
}

// Check says why the database at path could not be opened, without changing it.
func Check(path string, scripts []string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db := Connect(path, "mode=ro")
	defer db.Close()
	const query = "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version"
	var format, tables int
	if err := db.QueryRow(query).Scan(&format, &tables); err != nil {
		return Unusable(path, err)
	}
	if format > len(scripts) {
		return core.NewMessage("problem.databaseNewer", "File", path)
	}
	if format == 0 && tables > 0 {
		return Unusable(path, core.NewMessage("problem.databaseForeign"))
	}
	return nil
}

// Migrate runs the scripts that db has not had, each all or nothing.
func Migrate(db *sql.DB, scripts []string) error {
	var format int
	if err := db.QueryRow("PRAGMA user_version").Scan(&format); err != nil {
		return err
	}
	for ; format < len(scripts); format++ {
		err := Transact(db, func(tx *sql.Tx) error {
			_, err := tx.Exec(fmt.Sprintf("%s;\nPRAGMA user_version = %d", scripts[format], format+1))
			return err
		})
		if err != nil {
			return fmt.Errorf("migration %d: %w", format+1, err)
		}
	}
	return nil
}

// scrubRetries is how often [Scrub] tries again to empty a write-ahead log that a reader is still using.
const scrubRetries = 20

// Scrub rewrites a database without its free pages, and empties its write-ahead log.
func Scrub(ctx context.Context, db *sql.DB) error {
	if _, err := db.ExecContext(ctx, "VACUUM"); err != nil {
		return err
	}
	for try := 0; ; try++ {
		var busy int
		err := db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int))
		switch {
		case err != nil:
			return err
		case busy == 0:
			return nil
		case try == scrubRetries:
			return context.DeadlineExceeded
		}
	}
}

// Transact does work all or nothing.
func Transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // after a full disk, SQLite has already done so
		return err
	}
	return tx.Commit()
}

// A Querier is a database or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Collect runs a query, and returns what scan reads from each of its rows.
func Collect[T any](
	ctx context.Context, db Querier, scan func(*sql.Rows, *T) error, query string, args ...any,
) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var item T
		if err := scan(rows, &item); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

// A Column is a value that is stored as JSON.
type Column struct{ value any }

// JSON wraps a value to pass it to a statement as JSON, or a pointer to scan a column of JSON into it.
func JSON(value any) Column { return Column{value} }

// Scan implements [sql.Scanner].
func (c Column) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), c.value)
}

// Value implements [driver.Valuer].
func (c Column) Value() (driver.Value, error) {
	data, err := json.Marshal(c.value)
	return string(data), err
}
