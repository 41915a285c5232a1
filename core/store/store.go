// Package store keeps sessions, their log and every decision in SQLite.
package store

import (
	"database/sql"
	"embed"
	"errors"
	"sync"
	"sync/atomic"

	"skerry/core"
	"skerry/core/store/database"
	"skerry/core/store/journal"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// Several, so that a slow search holds up nothing else.
const readers = 4

// A Store is an open database.
type Store struct {
	path   string
	writer *sql.DB
	reader *reader
	// lookup reads a row for a hook, which must not queue behind slow searches.
	lookup       *sql.DB
	statements   statements
	machine      string
	aliases      sync.Map
	bodySum      atomic.Int64
	bodiesSummed atomic.Bool
	deferred     deferred

	// journalPaths is nil for a store without a journal. The journal is nil until an earlier one has been replayed.
	journalPaths *[2]string
	journal      atomic.Pointer[journal.Journal]

	// obstacle says why the file could not be opened for writing, until it has been.
	obstacle atomic.Pointer[core.Message]
	migrated atomic.Bool
	// blank says that the file had no tables when the store was made.
	blank bool
}

// Open opens or creates the database at path. See [database.Open].
//
// If the disk is full, or another program holds the file, the store starts as
// one that can only be read. [Store.Obstacle] then says why, until [Store.Retry] succeeds.
func Open(path string) (*Store, error) { return openWith(path, nil) }

// OpenJournaled is [Open] for the one process that runs the core.
// It first saves what an earlier run left in the journal.
func OpenJournaled(path string, journalPaths [2]string) (*Store, error) {
	return openWith(path, &journalPaths)
}

func openWith(path string, journalPaths *[2]string) (*Store, error) {
	s := &Store{path: path, journalPaths: journalPaths}
	s.writer = database.ConnectWith(path, s.writerOptions)
	s.reader = newReader(database.ConnectWith(path, s.readerOptions))
	s.reader.SetMaxOpenConns(readers)
	s.reader.SetMaxIdleConns(0) // one that was made without locks must not outlive the obstacle
	s.lookup = database.ConnectWith(path, s.readerOptions)
	s.lookup.SetMaxIdleConns(0)
	err := s.Retry()
	if core.IsTemporary(err) {
		err = nil
		if s.readIdentity() != nil {
			s.blank = true
			s.machine = core.NewID()
		}
	} else if err == nil {
		err = s.readIdentity()
		if err != nil {
			err = database.Unusable(path, err)
		}
	}
	if err != nil {
		_ = s.Close() // nothing has been written through it
		return nil, err
	}
	return s, nil
}

func (s *Store) writerOptions() (string, error) {
	if !s.migrated.Load() {
		return "", s.Obstacle()
	}
	return database.WriterOptions, nil
}

func (s *Store) readerOptions() (string, error) {
	switch {
	case s.migrated.Load():
		return "mode=ro", nil
	case s.blank:
		return "", s.Obstacle()
	}
	return "immutable=1", nil // SQLite's locks need room for a file of their own
}

// Obstacle says why nothing can be written yet, or gives nil.
func (s *Store) Obstacle() error {
	if obstacle := s.obstacle.Load(); obstacle != nil {
		return obstacle
	}
	return nil
}

// Retry brings the file up to date and opens it for writing. Only one goroutine may call it.
func (s *Store) Retry() error {
	err := s.openForWriting()
	s.obstacle.Store(core.MessageOf(err))
	if err == nil {
		s.reader.SetMaxIdleConns(2)
		s.lookup.SetMaxIdleConns(1)
		s.runDeferred()
	}
	return err
}

func (s *Store) openForWriting() error {
	first, err := database.Open(s.path, database.Scripts(migrationFiles))
	if err != nil {
		return err
	}
	defer first.Close()
	if s.blank {
		// The sessions of this run already have their ids from that.
		_, err = first.Exec(
			"UPDATE meta SET value = ? WHERE key = 'machine' AND NOT EXISTS (SELECT 1 FROM sessions)", s.machine)
	}
	if err == nil {
		s.migrated.Store(true)
		err = s.statements.prepare(s.writer)
	}
	if err == nil {
		err = s.replayJournal()
	}
	if err == nil {
		// Their hooks gave up when the last Skerry died.
		_, err = first.Exec("UPDATE decisions SET outcome = 'expired' WHERE outcome = 'open'")
	}
	if err != nil {
		return database.Unusable(s.path, err)
	}
	return nil
}

func (s *Store) readIdentity() error {
	if err := s.reader.QueryRow("SELECT value FROM meta WHERE key = 'machine'").Scan(&s.machine); err != nil {
		return err
	}
	return s.loadAliases()
}

// transact does work that uses the prepared statements, all or nothing, after the changes that wait to be saved.
func (s *Store) transact(work func(*sql.Tx) error) error {
	s.reader.catchUp()
	return s.transactNow(work)
}

func (s *Store) transactNow(work func(*sql.Tx) error) error {
	if err := s.Obstacle(); err != nil {
		return err
	}
	return database.Explain(database.Transact(s.writer, work))
}

// InMemory gives a store that lasts as long as the process.
func InMemory() (*Store, error) {
	db := database.Connect("/skerry", "mode=memory")
	s := &Store{writer: db, reader: newReader(db), lookup: db}
	if err := database.Migrate(db, database.Scripts(migrationFiles)); err != nil {
		return nil, err
	}
	return s, errors.Join(s.readIdentity(), s.statements.prepare(db))
}

// Check says why the database at path could not be opened, without changing it.
func Check(path string) error { return database.Check(path, database.Scripts(migrationFiles)) }

// Machine identifies this installation among others.
func (s *Store) Machine() string { return s.machine }

// Close closes the database.
func (s *Store) Close() error {
	err := errors.Join(s.reader.Close(), s.lookup.Close(), s.writer.Close())
	if j := s.journal.Load(); j != nil {
		err = errors.Join(err, j.Close())
	}
	return err
}
