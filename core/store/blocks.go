package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"iter"
	"math"
	"strings"

	"skerry/core"
	"skerry/core/store/database"
)

const (
	// A block is full when it reaches either of these limits.
	blockBytes   = 32 << 10
	blockEntries = 1000
	// One transaction builds only a few blocks, because hooks' events wait for the same connection.
	blocksAtOnce = 8

	// searchable picks the entries that a search looks at. The triggers on the events table name the same kinds.
	searchable = "kind IN ('prompted', 'replied', 'noted', 'tool-started', 'files-changed')"
)

// A place is where an entry is in the log (seq) and in time (at, in Unix milliseconds).
type place struct{ seq, at int64 }

// A span is the entries whose seq is greater than after, up to and including last.
type span struct{ after, last int64 }

// A block is a piece of the search index. It has the searchable texts of a span of the log, in lower case.
type block struct {
	last    int64 // the seq of the last entry
	newest  int64 // the latest time of any entry
	entries int
	filter  filter
	texts   []byte // for each entry its seq, time and length as varints, and then its text
}

func (b *block) add(where place, text string) {
	if b.entries == 0 {
		b.newest = where.at
		b.filter = make(filter, filterSize)
		b.texts = make([]byte, 0, blockBytes+blockBytes/8)
	}
	b.entries++
	b.last = where.seq
	b.newest = max(b.newest, where.at)
	b.filter.add(text)
	b.texts = appendText(b.texts, where, text)
}

func appendText(texts []byte, where place, text string) []byte {
	for _, number := range []int64{where.seq, where.at, int64(len(text))} {
		texts = binary.AppendVarint(texts, number)
	}
	return append(texts, text...)
}

func (b *block) full() bool { return len(b.texts) >= blockBytes || b.entries >= blockEntries }

// textsIn returns the entries in a block's texts.
func textsIn(texts []byte) iter.Seq2[place, []byte] {
	return func(yield func(place, []byte) bool) {
		next := func() int64 {
			number, length := binary.Varint(texts)
			texts = texts[max(length, 0):]
			return number
		}
		for len(texts) > 0 {
			where := place{seq: next(), at: next()}
			length := next()
			damaged := where.seq <= 0 || length < 0 || length > int64(len(texts))
			if damaged || !yield(where, texts[:length]) {
				return
			}
			texts = texts[length:]
		}
	}
}

// folded returns text in the form that is searched. The result has as many letters as text, so that a position in it
// is also a position in text.
func folded(text string) string { return strings.ReplaceAll(strings.ToLower(text), "\x00", " ") }

// eachText visits the searchable entries of a span, read from the log and not the index, until visit returns false.
func eachText(ctx context.Context, tx *sql.Tx, entries span, visit func(place, string) bool) error {
	const query = "SELECT seq, at, kind, data FROM events WHERE seq > ? AND seq <= ? AND " + searchable + " ORDER BY seq"
	rows, err := tx.QueryContext(ctx, query, entries.after, entries.last)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var where place
		var entry core.Entry
		if err := rows.Scan(&where.seq, &where.at, &entry.Kind, database.JSON(&entry)); err != nil {
			return err
		}
		if !visit(where, folded(entry.Searchable())) {
			break
		}
	}
	return rows.Err()
}

// endOfLog ends the span that follows the last block.
const endOfLog = math.MaxInt64

// unindexed returns the spans of at most limit stale blocks, and then the span that follows the last block.
// A block is stale when a trigger has emptied it, because one of its entries has changed or gone.
func unindexed(ctx context.Context, tx *sql.Tx, limit int) ([]span, error) {
	rows, err := tx.QueryContext(ctx, `
		SELECT coalesce((SELECT max(last) FROM blocks WHERE last < stale.last), 0), last
		FROM (SELECT last FROM blocks WHERE newest IS NULL LIMIT ?) stale
		UNION ALL SELECT coalesce((SELECT max(last) FROM blocks), 0), ?`, limit, int64(endOfLog))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var spans []span
	for rows.Next() {
		var one span
		if err := rows.Scan(&one.after, &one.last); err != nil {
			return nil, err
		}
		spans = append(spans, one)
	}
	return spans, rows.Err()
}

// Index builds a few blocks of the search index, and reports whether there may be more to build.
// Entries that do not yet fill a block stay out of the index, since a search reads them from the log.
func (s *Store) Index(ctx context.Context) (more bool, err error) {
	err = s.transactNow(func(tx *sql.Tx) error {
		spans, err := unindexed(ctx, tx, blocksAtOnce)
		if err != nil {
			return err
		}
		stale := spans[:len(spans)-1]
		if len(stale) == 0 {
			more, err = extendIndex(ctx, tx, spans[0])
			return err
		}
		more = true
		for _, one := range stale {
			if err := rebuildBlock(ctx, tx, one); err != nil {
				return err
			}
		}
		return nil
	})
	return more && err == nil, err
}

// extendIndex adds up to blocksAtOnce full blocks after the last block.
func extendIndex(ctx context.Context, tx *sql.Tx, rest span) (more bool, err error) {
	var full []block
	var next block
	err = eachText(ctx, tx, rest, func(where place, text string) bool {
		next.add(where, text)
		if next.full() {
			full = append(full, next)
			next = block{}
		}
		return len(full) < blocksAtOnce
	})
	if err != nil {
		return false, err
	}
	for _, one := range full {
		if err := one.insert(tx); err != nil {
			return false, err
		}
	}
	return len(full) == blocksAtOnce, nil
}

// rebuildBlock replaces a stale block. The new block ends at an entry that still exists, because SQLite uses the seqs
// of deleted entries at the log's end again.
func rebuildBlock(ctx context.Context, tx *sql.Tx, stale span) error {
	var rebuilt block
	err := eachText(ctx, tx, stale, func(where place, text string) bool {
		rebuilt.add(where, text)
		return true
	})
	if err != nil {
		return err
	}
	_, err = tx.Exec("DELETE FROM blocks WHERE last = ?", stale.last)
	if err != nil || rebuilt.entries == 0 {
		return err
	}
	return rebuilt.insert(tx)
}

func (b *block) insert(tx *sql.Tx) error {
	_, err := tx.Exec("INSERT INTO blocks VALUES (?, ?, ?, ?)", b.last, b.newest, []byte(b.filter), b.texts)
	return err
}

// IndexAll brings the search index up to date.
func (s *Store) IndexAll(ctx context.Context) error {
	for {
		if more, err := s.Index(ctx); !more {
			return err
		}
	}
}
