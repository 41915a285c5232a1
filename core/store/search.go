package store

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"skerry/core"
	"skerry/core/database"
)

const (
	maxSearch     = 500
	excerptLead   = 24
	excerptLength = 160
	noLimit       = -1
)

// Search answers [core.Search].
func (s *Store) Search(ctx context.Context, q core.Search) ([]core.Hit, error) {
	terms := strings.Fields(folded(q.Text))
	switch {
	case len(terms) == 0:
		return nil, core.Say("search.empty")
	case utf8.RuneCountInString(q.Text) > maxSearch:
		return nil, core.Say("search.tooLong", "Limit", maxSearch)
	}
	search := &search{terms: terms, limit: min(max(q.Limit, 1), maxPage)}
	s.reader.catchUp()
	// One transaction sees the blocks and the log as of the same moment.
	err := database.Transact(s.reader.DB, func(tx *sql.Tx) error { return search.run(ctx, tx) })
	records := map[string]*core.SessionRecord{}
	for i := range search.hits {
		hit := &search.hits[i]
		if records[hit.Session] == nil {
			records[hit.Session] = s.Record(hit.Session)
		}
		if r := records[hit.Session]; r != nil {
			hit.Agent, hit.Chip, hit.Project, hit.Title = r.Agent, r.Chip, r.Project, r.Title
		}
	}
	return search.hits, err
}

// A search goes through the blocks from the newest, until no block that is left can have a later hit.
type search struct {
	terms []string
	limit int
	// matches hold every term, and wait until it is certain that nothing later does.
	matches []place
	hits    []core.Hit
}

func (s *search) run(ctx context.Context, tx *sql.Tx) error {
	if err := s.readUnindexed(ctx, tx); err != nil {
		return err
	}
	if err := s.readBlocks(ctx, tx); err != nil {
		return err
	}
	return s.takeAfter(ctx, tx, math.MinInt64)
}

func (s *search) readUnindexed(ctx context.Context, tx *sql.Tx) error {
	spans, err := unindexed(ctx, tx, noLimit)
	if err != nil {
		return err
	}
	for _, one := range spans {
		err := eachText(ctx, tx, one, func(where place, text string) bool {
			if s.allIn([]byte(text)) {
				s.matches = append(s.matches, where)
			}
			return true
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) readBlocks(ctx context.Context, tx *sql.Tx) error {
	wanted := slices.Collect(bitsOf(strings.Join(s.terms, " ")))
	readTexts, err := tx.PrepareContext(ctx, "SELECT texts FROM blocks WHERE last = ?")
	if err != nil {
		return err
	}
	defer readTexts.Close()
	rows, err := tx.QueryContext(ctx, "SELECT last, newest, filter FROM blocks WHERE newest NOT NULL ORDER BY newest DESC")
	if err != nil {
		return err
	}
	defer rows.Close()
	var texts []byte
	for len(s.hits) < s.limit && rows.Next() {
		var last, newest int64
		var bits sql.RawBytes
		if err := rows.Scan(&last, &newest, &bits); err != nil {
			return err
		}
		if !filter(bits).hasAll(wanted) {
			continue
		}
		if err := s.takeAfter(ctx, tx, newest); err != nil {
			return err
		}
		if err := readTexts.QueryRow(last).Scan(&texts); err != nil {
			return err
		}
		s.match(texts)
	}
	return rows.Err()
}

func (s *search) match(texts []byte) {
	if !s.allIn(texts) {
		return
	}
	for where, text := range textsIn(texts) {
		if s.allIn(text) {
			s.matches = append(s.matches, where)
		}
	}
}

func (s *search) allIn(text []byte) bool {
	for _, term := range s.terms {
		if !bytes.Contains(text, []byte(term)) {
			return false
		}
	}
	return true
}

// takeAfter makes hits of the matches that are later than a time, latest first.
func (s *search) takeAfter(ctx context.Context, tx *sql.Tx, at int64) error {
	slices.SortFunc(s.matches, func(a, b place) int {
		return cmp.Or(cmp.Compare(b.at, a.at), cmp.Compare(b.seq, a.seq))
	})
	for len(s.hits) < s.limit && len(s.matches) > 0 && s.matches[0].at > at {
		if err := s.take(ctx, tx, s.matches[0]); err != nil {
			return err
		}
		s.matches = s.matches[1:]
	}
	return nil
}

func (s *search) take(ctx context.Context, tx *sql.Tx, where place) error {
	var entry core.Entry
	row := tx.QueryRowContext(ctx, "SELECT data, session, kind FROM events WHERE seq = ?", where.seq)
	if err := row.Scan(database.JSON(&entry), &entry.Session, &entry.Kind); err != nil {
		return err
	}
	hit := core.Hit{
		Session: entry.Session, Seq: where.seq, Kind: entry.Kind, At: time.UnixMilli(where.at),
		Excerpt: excerptOf(entry.Searchable(), s.terms[0]),
	}
	// A fork repeats its parent.
	s.hits = slices.DeleteFunc(s.hits, func(other core.Hit) bool {
		return other.At.Equal(hit.At) && other.Excerpt == hit.Excerpt && other.Session != hit.Session
	})
	s.hits = append(s.hits, hit)
	return nil
}

// excerptOf gives the part of text around a term.
func excerptOf(text, term string) string {
	letters := []rune(text)
	before, _, _ := strings.Cut(folded(text), term)
	from := max(utf8.RuneCountInString(before)-excerptLead, 0)
	to := min(from+excerptLength, len(letters))
	excerpt := strings.Join(strings.Fields(string(letters[from:to])), " ")
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if to < len(letters) {
		excerpt += "…"
	}
	return excerpt
}

// rewind moves entries back in time.
func (s *Store) rewind(tx *sql.Tx, r core.Rewind) error {
	_, err := tx.Exec("UPDATE events SET at = ?2 WHERE session = ?1 AND at > ?2", r.Session, r.To.UnixMilli())
	return err
}
