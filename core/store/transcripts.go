package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"skerry/core/adapter"
	"skerry/core/store/database"
)

// A Reading says how far a transcript has been imported.
type Reading struct {
	Path     string           `json:"-"`
	Session  string           `json:"-"`
	Bookmark adapter.Bookmark `json:"bookmark"`
	Size     int64            `json:"size"`             // of the file, when it was last read to its end
	Through  time.Time        `json:"through,omitzero"` // the time of the file's latest event
	// Skimmed is the offset up to which the file is counted in its session's row and in the tokens below.
	// While the bookmark is before that offset, parts add only their entries.
	Skimmed int64 `json:"skimmed,omitempty"`
	// Rewound is Through as it was when the file was last rewritten. Nothing up to then is imported again.
	Rewound time.Time `json:"rewound,omitzero"`
	Input   int64     `json:"input,omitempty"`
	Output  int64     `json:"output,omitempty"`
	// RepeatedInput and RepeatedOutput are the parts of Input and Output that are counted for another transcript.
	RepeatedInput  int64 `json:"repeated_input,omitempty"`
	RepeatedOutput int64 `json:"repeated_output,omitempty"`
}

// Behind reports whether the log lacks entries of what has been skimmed.
func (r Reading) Behind() bool { return r.Bookmark.Offset < r.Skimmed }

// Reading returns how far a transcript has been imported.
func (s *Store) Reading(ctx context.Context, path string) (Reading, error) {
	return scanReading(s.reader.DB.QueryRowContext(ctx, findReading, path), path)
}

const findReading = "SELECT session, data FROM transcripts WHERE path = ?"

func scanReading(row *sql.Row, path string) (Reading, error) {
	reading := Reading{Path: path}
	err := row.Scan(&reading.Session, database.JSON(&reading))
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return reading, err
}

// SizesRead returns each transcript's size, as it was when the file was last read to its end.
func (s *Store) SizesRead(ctx context.Context) (map[string]int64, error) {
	const query = "SELECT path, coalesce(data ->> 'size', 0) FROM transcripts"
	scan := func(rows *sql.Rows, r *Reading) error { return rows.Scan(&r.Path, &r.Size) }
	readings, err := database.Collect(ctx, s.reader.DB, scan, query)
	sizes := make(map[string]int64, len(readings))
	for _, reading := range readings {
		sizes[reading.Path] = reading.Size
	}
	return sizes, err
}

// TranscriptsBehind returns a session's files for which [Reading.Behind] is true, with its subagents' files first.
func (s *Store) TranscriptsBehind(ctx context.Context, session string) ([]string, error) {
	const query = `SELECT path FROM transcripts
		WHERE session = ? AND data ->> '$.bookmark.offset' < data ->> 'skimmed' ORDER BY path DESC`
	return collectValues[string](ctx, s.reader.DB, query, session)
}

// pruneLag is how long a body that is past the size limit may wait to be pruned.
const pruneLag = time.Hour

// bodyBytes returns the size of all bodies. It adds them up once after each pruning, and saves keep the sum up to date.
func (s *Store) bodyBytes() int64 {
	if !s.bodiesSummed.Swap(true) {
		var sum int64
		_ = s.reader.DB.QueryRow("SELECT coalesce(sum(size), 0) FROM bodies").Scan(&sum)
		s.bodySum.Store(sum)
	}
	return s.bodySum.Load()
}
