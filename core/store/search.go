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
	"skerry/core/store/database"
)

const (
	maxSearch     = 500 // letters in the text that is searched for
	excerptLead   = 24  // letters of an excerpt before the term
	excerptLength = 160
	noLimit       = -1 // for LIMIT in SQL
)

// Search answers [core.Search].
func (s *Store) Search(ctx context.Context, q core.Search) ([]core.SearchHit, error) {
	terms := strings.Fields(folded(q.Text))
	switch {
	case len(terms) == 0:
		return nil, core.NewMessage("search.empty")
	case utf8.RuneCountInString(q.Text) > maxSearch:
		return nil, core.NewMessage("search.tooLong", "Limit", maxSearch)
	}
	search := &search{
		terms: []byte(strings.Join(terms, " ")),
		first: terms[0],
		limit: min(max(q.Limit, 1), maxPage),
	}
	s.reader.catchUp()
	// One transaction sees the blocks and the log as of the same moment.
	err := database.Transact(s.reader.DB, func(tx *sql.Tx) error { return search.run(ctx, tx) })
	if err == nil && q.Titles {
		var titled []core.SearchHit
		titled, err = s.searchTitles(ctx, terms)
		search.hits = append(titled, search.hits...)
	}
	records := map[string]*core.SessionRecord{}
	for i := range search.hits {
		hit := &search.hits[i]
		if records[hit.Session] == nil {
			records[hit.Session] = s.Record(hit.Session)
		}
		if r := records[hit.Session]; r != nil {
			hit.Agent = r.Agent
			hit.Chip = r.Badge
			hit.Project = r.Project
			hit.Title = r.Title
		}
	}
	return search.hits, err
}

// A search goes through the blocks from the newest, until no block that is left can have a later hit.
type search struct {
	terms []byte // with a space between them
	first string // the term that an excerpt shows
	limit int
	// matches are the entries that hold every term. Each becomes a hit once it is certain that no later entry is missing.
	matches []place
	hits    []core.SearchHit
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
	terms := bytes.Fields(s.terms)
	spans, err := unindexed(ctx, tx, noLimit)
	if err != nil {
		return err
	}
	for _, one := range spans {
		err := eachText(ctx, tx, one, func(where place, text string) bool {
			if holdsAll([]byte(text), terms) {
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
	rows, err := tx.QueryContext(ctx, `SELECT newest, matches_in(texts, ?1) FROM blocks
		WHERE newest NOT NULL AND may_hold(filter, ?1) ORDER BY newest DESC`, s.terms)
	if err != nil {
		return err
	}
	defer rows.Close()
	for len(s.hits) < s.limit && rows.Next() {
		var newest int64
		var matches []byte
		if err := rows.Scan(&newest, &matches); err != nil {
			return err
		}
		for where := range textsIn(matches) {
			s.matches = append(s.matches, where)
		}
		if err := s.takeAfter(ctx, tx, newest); err != nil {
			return err
		}
	}
	return rows.Err()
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
	hit := core.SearchHit{
		Session: entry.Session,
		Seq:     where.seq,
		Kind:    entry.Kind,
		At:      time.UnixMilli(where.at),
		Excerpt: excerptOf(entry.Searchable(), s.first),
	}
	// A fork repeats its parent's entries, and only one copy is shown.
	s.hits = slices.DeleteFunc(s.hits, func(other core.SearchHit) bool {
		return other.At.Equal(hit.At) && other.Excerpt == hit.Excerpt && other.Session != hit.Session
	})
	s.hits = append(s.hits, hit)
	return nil
}

// excerptOf returns the part of text around a term.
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
