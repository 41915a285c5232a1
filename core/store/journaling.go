package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"math"

	"skerry/core"
	"skerry/core/store/database"
	"skerry/core/store/journal"
)

var errNoJournal = errors.New("the store has no journal")

// journaled is [core.StoreBatch] with the fields that their own JSON leaves out.
type journaled struct {
	Sessions    []core.SessionRecord  `json:"sessions,omitempty"`
	Entries     []journaledEntry      `json:"entries,omitempty"`
	Settlements []journaledSettlement `json:"settlements,omitempty"`
	Limits      []core.PlanLimit      `json:"limits,omitempty"`
	Rewinds     []core.Rewind         `json:"rewinds,omitempty"`
}

type journaledEntry struct {
	Entry *core.Entry `json:"entry"`
	Body  *core.Body  `json:"body,omitempty"`
}

type journaledSettlement struct {
	Settlement core.Settlement `json:"settlement"`
	Habit      string          `json:"habit,omitempty"`
}

func encodeChanges(w io.Writer, changes core.StoreBatch) error {
	record := journaled{Sessions: changes.Sessions, Limits: changes.Limits, Rewinds: changes.Rewinds}
	for i, entry := range changes.Entries {
		whole := journaledEntry{Entry: &changes.Entries[i]}
		if entry.Body != nil {
			whole.Body = new(clipped(*entry.Body))
		}
		record.Entries = append(record.Entries, whole)
	}
	for _, settlement := range changes.Settlements {
		whole := journaledSettlement{Settlement: settlement, Habit: settlement.RepeatKey}
		record.Settlements = append(record.Settlements, whole)
	}
	return json.NewEncoder(w).Encode(&record)
}

func decodeChanges(data []byte) (core.StoreBatch, error) {
	var record journaled
	err := json.Unmarshal(data, &record)
	if err != nil {
		return core.StoreBatch{}, err
	}
	changes := core.StoreBatch{Sessions: record.Sessions, Limits: record.Limits, Rewinds: record.Rewinds}
	for _, whole := range record.Entries {
		whole.Entry.Body = whole.Body
		changes.Entries = append(changes.Entries, *whole.Entry)
	}
	for _, whole := range record.Settlements {
		whole.Settlement.RepeatKey = whole.Habit
		changes.Settlements = append(changes.Settlements, whole.Settlement)
	}
	return changes, nil
}

// Journal makes changes safe from a kill of the process, without the database. They must still be saved.
func (s *Store) Journal(changes core.StoreBatch) error {
	j := s.journal.Load()
	if j == nil {
		return errNoJournal
	}
	return j.Append(func(w io.Writer) error { return encodeChanges(w, changes) })
}

// SealJournal returns the value of [core.StoreBatch.Journaled] for a batch that has all changes so far.
func (s *Store) SealJournal() uint64 {
	j := s.journal.Load()
	if j == nil {
		return 0
	}
	return j.Seal()
}

// ClearJournal drops all that the journal holds, saved or not.
func (s *Store) ClearJournal() error {
	j := s.journal.Load()
	if j != nil {
		return j.Release(math.MaxUint64)
	}
	if s.journalPaths == nil {
		return nil
	}
	return journal.Remove(*s.journalPaths) // an earlier run's journal, which waits for room to be replayed
}

// releaseJournal frees the room of changes that have been saved.
func (s *Store) releaseJournal(through uint64) {
	j := s.journal.Load()
	if j == nil {
		return
	}
	if err := j.Release(through); err != nil {
		slog.Warn("cannot empty the journal", "error", err)
	}
}

// markJournaled records how much of the journal is in the database. The mark is committed together with the changes
// themselves, so no change is replayed twice.
func markJournaled(tx *sql.Tx, through uint64) error {
	if through == 0 {
		return nil
	}
	_, err := tx.Exec("INSERT OR REPLACE INTO meta VALUES ('journaled', ?)", int64(through))
	return err
}

// replayJournal saves what the last run acknowledged and did not save, and begins a new journal.
func (s *Store) replayJournal() error {
	if s.journalPaths == nil || s.journal.Load() != nil {
		return nil
	}
	var machine string
	var through uint64
	err := s.writer.QueryRow(`SELECT value, coalesce((SELECT value FROM meta WHERE key = 'journaled'), 0)
		FROM meta WHERE key = 'machine'`).Scan(&machine, &through)
	if err != nil {
		return err
	}
	records, err := journal.Read(*s.journalPaths, machine, through)
	if len(records) > 0 {
		through = records[len(records)-1].Number
		err = database.Transact(s.writer, func(tx *sql.Tx) error { return s.replay(tx, records) })
	}
	if core.IsTemporary(database.Explain(err)) {
		return err
	}
	// Any other failure would happen again at each start, so the old journal is given up.
	if err := errors.Join(err, journal.Remove(*s.journalPaths)); err != nil {
		slog.Error("cannot replay the journal", "error", err)
	}
	s.journal.Store(journal.New(*s.journalPaths, machine, through))
	return nil
}

func (s *Store) replay(tx *sql.Tx, records []journal.Record) error {
	for _, record := range records {
		changes, err := decodeChanges(record.Data)
		if err != nil {
			slog.Error("cannot read a record of the journal", "error", err)
			continue
		}
		if err := s.saveChanges(tx, changes); err != nil {
			return err
		}
	}
	return markJournaled(tx, records[len(records)-1].Number)
}
