package store

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skerry/core"
)

func TestAStoreWhoseLogWasEmptiedIndexesAndForgetsAsBefore(t *testing.T) {
	s, err := Open(filepath.Join(t.TempDir(), "skerry.db"))
	must(t, err)
	defer s.Close()
	schema := func() (text string) {
		const query = `SELECT secure_delete || (SELECT group_concat(sql ORDER BY name) FROM sqlite_schema)
			FROM pragma_secure_delete`
		must(t, s.writer.QueryRow(query).Scan(&text))
		return text
	}
	fill := func(word string) {
		var changes core.StoreBatch
		for n := range 100 { // enough for the index to have blocks
			at := time.Now().Add(time.Duration(n) * time.Millisecond)
			text := strings.Repeat(word+" ", 1000)
			changes.Entries = append(changes.Entries, core.Entry{Session: "s", Kind: core.NoteLeft, At: at, Text: text})
		}
		must(t, s.Save(changes))
		must(t, s.IndexAll(t.Context()))
	}
	hits := func(word string) int {
		found, err := s.Search(t.Context(), core.Search{Text: word, Limit: 500})
		must(t, err)
		return len(found)
	}
	before := schema()
	fill("earlier")
	must(t, s.ForgetAll(t.Context(), time.Now()))
	fill("later")
	if hits("earlier") != 0 || hits("later") != 100 || schema() != before {
		t.Errorf("it finds %d and %d, with\n%s\nand not\n%s", hits("earlier"), hits("later"), schema(), before)
	}
}
