package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/store/database"
)

// A row is an entry with what can be worked out before its transaction, so that the writing connection only writes.
type row struct {
	entry    *core.Entry
	twin     int64
	data     string
	body     string // empty if the entry has no body
	bodySize int
}

func rowOf(entry *core.Entry) (row, error) {
	data, err := encode(new(withoutColumns(*entry)))
	r := row{entry: entry, twin: twinOf(*entry), data: data}
	if err != nil || entry.Body == nil {
		return r, err
	}
	body := clipped(*entry.Body)
	r.bodySize = len(body.Text) + body.Call.Size()
	r.body, err = encode(&body)
	return r, err
}

// encode makes one copy fewer than [json.Marshal] and a conversion would.
func encode(value any) (string, error) {
	var text strings.Builder
	err := json.NewEncoder(&text).Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

func rowsOf(entries []core.Entry) ([]row, error) {
	rows := make([]row, len(entries))
	for i := range entries {
		var err error
		rows[i], err = rowOf(&entries[i])
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// saveRows adds entries to the log in order, or merges each with its twin from the other source.
// A transcript's rows must all be of one session.
func (s *Store) saveRows(tx *sql.Tx, rows []row, from source) error {
	if len(rows) == 0 {
		return nil
	}
	mayPair, err := knownTwins(tx, rows, from)
	if err != nil {
		return err
	}
	insertEvent := tx.Stmt(s.statements.event)
	insertBody := tx.Stmt(s.statements.body)
	for i := range rows {
		r := &rows[i]
		seq, err := s.saveRow(tx, insertEvent, r, from, mayPair[r.twin])
		if err != nil {
			return err
		}
		if seq != superseded && r.body != "" {
			s.bodySum.Add(int64(r.bodySize))
			if _, err := insertBody.Exec(seq, r.entry.At.UnixMilli(), r.bodySize, r.body); err != nil {
				return err
			}
		}
		if from == fromTranscript && r.entry.Call.ID != "" { // a transcript may report one call twice
			mayPair[r.twin] = true
		}
	}
	return nil
}

// saveRow merges a row with its twin, if mayPair is set and the log has a twin, and otherwise inserts the row.
// It returns the row's seq, or superseded.
func (s *Store) saveRow(tx *sql.Tx, insertEvent *sql.Stmt, r *row, from source, mayPair bool) (seq int64, err error) {
	if mayPair {
		seq, err = s.pair(tx, *r.entry, r.twin, from)
		if err != nil || seq != unpaired {
			return seq, err
		}
	}
	return r.insert(insertEvent, from)
}

func (r *row) insert(statement *sql.Stmt, from source) (seq int64, err error) {
	e := r.entry
	result, err := statement.Exec(e.Session, e.At.UnixMilli(), string(e.Kind), e.Request, r.twin, int64(from), r.data)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// knownTwins finds, for all rows at once, the twins that the log may already have. Most rows have none.
func knownTwins(tx *sql.Tx, rows []row, from source) (map[int64]bool, error) {
	const byTwin = "SELECT twin FROM json_each(?) CROSS JOIN events ON twin = value"
	known := map[int64]bool{}
	var twins []int64
	first := int64(math.MaxInt64)
	last := int64(math.MinInt64)
	for i := range rows {
		entry := rows[i].entry
		if from == fromHook || entry.Call.ID != "" {
			twins = append(twins, rows[i].twin)
		} else {
			first = min(first, entry.At.Add(-textWindow).UnixMilli())
			last = max(last, entry.At.Add(textWindow).UnixMilli())
		}
	}
	slices.Sort(twins)
	twins = slices.Compact(twins)
	if from == fromHook {
		return known, addTwins(tx, known, byTwin+" WHERE source = ?", database.JSON(twins), int64(fromTranscript))
	}
	if err := addTwins(tx, known, byTwin, database.JSON(twins)); err != nil {
		return nil, err
	}
	if first > last { // every row is a call
		return known, nil
	}
	// All ends of a session's turns share one twin. Searching by twin would read them all for each part of a long
	// transcript, so the rows that are not calls are searched by time.
	const byTime = "SELECT twin FROM events WHERE session = ? AND at BETWEEN ? AND ? AND source = ? AND twin"
	return known, addTwins(tx, known, byTime, rows[0].entry.Session, first, last, int64(fromHook))
}

func addTwins(tx *sql.Tx, known map[int64]bool, query string, args ...any) error {
	found, err := collectValues[int64](context.Background(), tx, query, args...)
	for _, twin := range found {
		known[twin] = true
	}
	return err
}
