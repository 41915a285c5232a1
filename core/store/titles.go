package store

import (
	"bytes"
	"context"
	"strings"
	"time"

	"skerry/core"
)

// maxTitleHits leaves room in a search's answer for what was said in sessions.
const maxTitleHits = 20

// searchTitles finds the latest sessions whose title, project and branch hold every term. The terms are folded.
// It compares in Go, because SQLite knows the cases of only ASCII letters.
func (s *Store) searchTitles(ctx context.Context, terms []string) (hits []core.SearchHit, _ error) {
	const query = `SELECT id, heard_at, concat_ws(' ', data ->> 'title', data ->> 'project', data ->> 'branch')
		FROM sessions ORDER BY live DESC, heard_at DESC`
	rows, err := s.reader.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	wanted := bytes.Fields([]byte(strings.Join(terms, " ")))
	for len(hits) < maxTitleHits && rows.Next() {
		var id, names string
		var heardAt int64
		if err := rows.Scan(&id, &heardAt, &names); err != nil {
			return nil, err
		}
		if holdsAll([]byte(folded(names)), wanted) {
			hits = append(hits, core.SearchHit{Session: id, At: time.UnixMilli(heardAt)})
		}
	}
	return hits, rows.Err()
}
