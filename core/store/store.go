// Package store keeps sessions, their log and every decision in SQLite.
package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"

	_ "modernc.org/sqlite" // the driver

	"skerry/core"
)

// A Store is an open database.
type Store struct {
	writer, reader *sql.DB
	statements     statements
	machine        string
}

// Open opens or creates the database at path and brings it up to date. One
// that is damaged, or from a newer Skerry, is refused and left as it is.
func Open(path string) (*Store, error) {
	if err := Check(path); err != nil {
		return nil, err
	}
	// SQLite would make it readable by all, and copies the mode to its side files.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, unusable(path, err)
	}
	_ = file.Close()
	writer := connect(path, "_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=journal_size_limit(8388608)")
	s, err := start(writer, connect(path, "mode=ro"))
	if err != nil {
		return nil, unusable(path, err)
	}
	return s, nil
}

// InMemory gives a store that lasts as long as the process.
func InMemory() (*Store, error) {
	db := connect("/skerry", "mode=memory")
	return start(db, db)
}

// Check says why the database at path could not be opened, without changing it.
func Check(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db := connect(path, "mode=ro")
	defer db.Close()
	var format, tables int
	if err := db.QueryRow("SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version").Scan(&format, &tables); err != nil {
		return unusable(path, err)
	}
	if format > len(migrations()) {
		return core.Say("problem.databaseNewer", "File", path)
	}
	if format == 0 && tables > 0 {
		return unusable(path, core.Say("problem.databaseForeign"))
	}
	return nil
}

func unusable(path string, cause error) error {
	return core.Say("problem.database", "File", path, "Cause", cause)
}

func connect(path, options string) *sql.DB {
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(500)&" + options}
	db, _ := sql.Open("sqlite", address.String()) // fails only for an unknown driver
	db.SetMaxOpenConns(1)
	return db
}

func start(writer, reader *sql.DB) (*Store, error) {
	s := &Store{writer: writer, reader: reader}
	err := migrate(writer, migrations())
	if err == nil {
		err = writer.QueryRow("SELECT value FROM meta WHERE key = 'machine'").Scan(&s.machine)
	}
	if err == nil {
		// Their hooks gave up when the last Skerry died.
		_, err = writer.Exec("UPDATE decisions SET outcome = 'expired' WHERE outcome = 'open'")
	}
	if err == nil {
		err = s.statements.prepare(writer)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Machine identifies this installation among others.
func (s *Store) Machine() string { return s.machine }

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

func transact(db *sql.DB, work func(*sql.Tx) error) error {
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
