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
	// A block is full at either of these.
	blockBytes   = 32 << 10
	blockEntries = 1000
	// One transaction builds only a few blocks, because hooks' events wait for the same connection.
	blocksAtOnce = 8

	// The triggers on events name the same kinds.
	searchable = "kind IN ('prompted', 'replied', 'noted', 'tool-started', 'files-changed')"
)

// A place is where an entry is in the log and in time.
type place struct{ seq, at int64 }

// A span is the entries after one seq, up to and with another.
type span struct{ after, last int64 }

// A block has the searchable texts of a span of the log, in lower case.
type block struct {
	last, newest int64
	entries      int
	filter       filter
	texts        []byte // for each entry its seq, time and length as varints, and then its text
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

// textsIn gives the entries in a block's texts.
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

// folded has as many letters as text, so that a place in it can be found again.
func folded(text string) string { return strings.ReplaceAll(strings.ToLower(text), "\x00", " ") }

// eachText visits the searchable entries of a span in the log itself, until visit gives false.
func eachText(ctx context.Context, tx *sql.Tx, of span, visit func(place, string) bool) error {
	rows, err := tx.QueryContext(ctx,
		"SELECT seq, at, kind, data FROM events WHERE seq > ? AND seq <= ? AND "+searchable+" ORDER BY seq",
		of.after, of.last)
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

// unindexed gives the spans of the stale blocks, at most limit of them, and then the span that follows the last block.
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
// What does not yet fill a block stays out of it, since a search reads that from the log.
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

// rebuildBlock ends the block at an entry that is there, since the numbers at the log's end are used again.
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
