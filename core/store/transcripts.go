package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/database"
)

// A Reading says how far a transcript has been imported.
type Reading struct {
	Path     string        `json:"-"`
	Session  string        `json:"-"`
	Bookmark core.Bookmark `json:"bookmark"`
	Size     int64         `json:"size"`             // of the file, when it was last read to its end
	Through  time.Time     `json:"through,omitzero"` // its latest event
	// Rewound is Through as it was when the file was last written anew. Nothing up to then is imported again.
	Rewound time.Time `json:"rewound,omitzero"`
	Input   int64     `json:"input,omitempty"`
	Output  int64     `json:"output,omitempty"`
	// These are the parts of Input and Output that are counted for another transcript.
	RepeatedInput  int64 `json:"repeated_input,omitempty"`
	RepeatedOutput int64 `json:"repeated_output,omitempty"`
	// Responses are those of the part that is being stored.
	Responses []core.Response `json:"-"`
}

// Reading gives how far a transcript has been imported.
func (s *Store) Reading(ctx context.Context, path string) (Reading, error) {
	reading := Reading{Path: path}
	err := s.reader.QueryRowContext(ctx, "SELECT session, data FROM transcripts WHERE path = ?", path).Scan(&reading.Session, database.JSON(&reading))
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return reading, err
}

// pruneLag is how long a body that is past the size limit may wait to be pruned.
const pruneLag = time.Hour

// bodyBytes adds the bodies up once after each pruning, and is kept up to date from then on.
func (s *Store) bodyBytes() int64 {
	if !s.bodiesSummed.Swap(true) {
		var sum int64
		_ = s.reader.QueryRow("SELECT coalesce(sum(size), 0) FROM bodies").Scan(&sum)
		s.bodySum.Store(sum)
	}
	return s.bodySum.Load()
}

// Import stores a part of a transcript with its bookmark, all or nothing. It adds up the tokens in
// all of the session's files, for describe, which is called with the entries that were kept unless the session is live.
func (s *Store) Import(reading Reading, entries []core.Entry, describe func(*core.SessionRecord, core.Usage, []core.Entry) (keep bool)) (tokens core.Usage, err error) {
	tooOld := time.Now().Add(-maxBodyAge)
	if s.bodyBytes() > maxBodyTotal { // they would only be pruned again, and the file would not shrink
		tooOld = time.Now().Add(-pruneLag)
	}
	err = s.transact(func(tx *sql.Tx) error {
		var forgotten int64
		if err := tx.QueryRow("SELECT CAST(value AS INTEGER) FROM meta WHERE key = 'forgotten'").Scan(&forgotten); err != nil {
			return err
		}
		read := len(entries)
		entries := slices.DeleteFunc(slices.Clone(entries), func(e core.Entry) bool { return forgotten > 0 && e.At.UnixMilli() < forgotten })
		if read > 0 && len(entries) == 0 && reading.Size != 0 { // it has ended with nothing to keep
			reading.Bookmark.Memory = nil
		}
		for i := range entries {
			entry, err := s.withoutErased(tx, entries[i])
			if err != nil {
				return err
			}
			entries[i] = entry
			if entry.At.Before(tooOld) {
				entry.Body = nil
			}
			if err := s.saveEntry(tx, entry, fromTranscript); err != nil {
				return err
			}
		}
		if err := s.claimResponses(tx, &reading, forgotten); err != nil {
			return err
		}
		_, err := tx.Exec("INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?)", reading.Path, reading.Session, database.JSON(reading))
		if err != nil || reading.Session == "" {
			return err
		}
		err = tx.QueryRow(`SELECT coalesce(sum(data ->> 'input'), 0) - coalesce(sum(data ->> 'repeated_input'), 0),
				coalesce(sum(data ->> 'output'), 0) - coalesce(sum(data ->> 'repeated_output'), 0)
			FROM transcripts WHERE session = ?`,
			reading.Session).Scan(&tokens.Input, &tokens.Output)
		if err != nil {
			return err
		}
		return s.amendPast(tx, reading.Session, func(record *core.SessionRecord) bool { return describe(record, tokens, entries) })
	})
	return tokens, err
}
