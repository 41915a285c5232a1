// Package store keeps sessions, their log and every decision in SQLite, with a journal and a search index.
// It also holds the other small things that Skerry remembers, such as chats, terminals and outbox items.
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

// readers is the number of reading connections. There are several, so that a slow search holds up nothing else.
const readers = 4

// A Store is an open database.
type Store struct {
	path   string
	writer *sql.DB
	reader *reader
	// lookup reads a row for a hook, which must not queue behind slow searches.
	lookup     *sql.DB
	statements statements
	machine    string
	aliases    sync.Map // see Alias
	deferred   deferred

	// bodySum is the size of all bodies, if bodiesSummed is set.
	bodySum      atomic.Int64
	bodiesSummed atomic.Bool

	// journalPaths is nil for a store without a journal. journal is nil until the last run's has been replayed.
	journalPaths *[2]string
	journal      atomic.Pointer[journal.Journal]

	// obstacle says why the file could not be opened for writing. It is nil once the file has been opened.
	obstacle atomic.Pointer[core.Message]
	migrated atomic.Bool
	// blank means that the file had no tables when the store was made.
	blank bool
}

// Open opens or creates the database at path. See [database.Open].
//
// If the disk is full, or another program holds the file, the store starts read-only.
// [Store.Obstacle] then says why, until [Store.Retry] succeeds.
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
	s.reader.SetMaxIdleConns(0) // a connection that was made without locks must not outlive the obstacle
	s.lookup = database.ConnectWith(path, s.readerOptions)
	s.lookup.SetMaxIdleConns(0)
	if err := s.start(); err != nil {
		_ = s.Close() // nothing has been written through the store
		return nil, err
	}
	return s, nil
}

// start opens the file and reads the machine's id. A failure that can end by itself leaves the store read-only.
func (s *Store) start() error {
	err := s.Retry()
	if core.IsTemporary(err) {
		if readErr := s.readIdentity(); readErr != nil {
			s.blank = true
			s.machine = core.NewID()
		}
		return nil
	}
	if err != nil {
		return err
	}
	if err := s.readIdentity(); err != nil {
		return database.Unusable(s.path, err)
	}
	return nil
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
	return "immutable=1", nil // read without locks, since they need room on the disk for a file of their own
}

// Obstacle says why nothing can be written yet, or returns nil.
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
	if err := s.prepareForWriting(first); err != nil {
		return database.Unusable(s.path, err)
	}
	return nil
}

// prepareForWriting does what has to come between the migrations and the first write.
// first is the connection that ran the migrations.
func (s *Store) prepareForWriting(first *sql.DB) error {
	if s.blank {
		// The ids of this run's sessions are already made from s.machine, so the new file takes on that id.
		const setMachine = "UPDATE meta SET value = ? WHERE key = 'machine' AND NOT EXISTS (SELECT 1 FROM sessions)"
		if _, err := first.Exec(setMachine, s.machine); err != nil {
			return err
		}
	}
	s.migrated.Store(true)
	if err := s.statements.prepare(s.writer); err != nil {
		return err
	}
	if err := s.replayJournal(); err != nil {
		return err
	}
	// The hooks of requests that are still open gave up when the last run of Skerry ended.
	_, err := first.Exec("UPDATE decisions SET outcome = 'expired' WHERE outcome = 'open'")
	return err
}

// readIdentity reads the machine's id and the aliases, which together decide the ids of sessions.
func (s *Store) readIdentity() error {
	if err := s.reader.QueryRow("SELECT value FROM meta WHERE key = 'machine'").Scan(&s.machine); err != nil {
		return err
	}
	return s.loadAliases()
}

// transact has the waiting changes saved, and then does work all or nothing. work may use the prepared statements.
func (s *Store) transact(work func(*sql.Tx) error) error {
	s.reader.catchUp()
	return s.transactNow(work)
}

// transactNow is transact without saving the waiting changes first.
func (s *Store) transactNow(work func(*sql.Tx) error) error {
	if err := s.Obstacle(); err != nil {
		return err
	}
	return database.Explain(database.Transact(s.writer, work))
}

// InMemory returns a store that lasts as long as the process.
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
