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
	body     string // empty if it has none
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

// saveRows adds entries to the log in order, or pairs them with the other source's accounts of them.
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
		seq := int64(unpaired)
		if mayPair[r.twin] {
			seq, err = s.pair(tx, *r.entry, r.twin, from)
		}
		if err == nil && seq == unpaired {
			seq, err = r.insert(insertEvent, from)
		}
		if err == nil && seq != superseded && r.body != "" {
			s.bodySum.Add(int64(r.bodySize))
			_, err = insertBody.Exec(seq, r.entry.At.UnixMilli(), r.bodySize, r.body)
		}
		if err != nil {
			return err
		}
		if from == fromTranscript && r.entry.Call.ID != "" { // a transcript may tell of one call twice
			mayPair[r.twin] = true
		}
	}
	return nil
}

func (r *row) insert(statement *sql.Stmt, from source) (seq int64, err error) {
	e := r.entry
	result, err := statement.Exec(e.Session, e.At.UnixMilli(), string(e.Kind), e.Request, r.twin, int64(from), r.data)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// knownTwins finds at once the rows that the log may have another account of. Most have none.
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
	if first > last { // they are all calls
		return known, nil
	}
	// All ends of a session's turns have one twin, so by that each part of a long transcript would read them all.
	const byTime = "SELECT twin FROM events WHERE session = ? AND at BETWEEN ? AND ? AND source = ? AND twin"
	return known, addTwins(tx, known, byTime, rows[0].entry.Session, first, last, int64(fromHook))
}

func addTwins(tx *sql.Tx, known map[int64]bool, query string, args ...any) error {
	scan := func(rows *sql.Rows, twin *int64) error { return rows.Scan(twin) }
	found, err := database.Collect(context.Background(), tx, scan, query, args...)
	for _, twin := range found {
		known[twin] = true
	}
	return err
}
