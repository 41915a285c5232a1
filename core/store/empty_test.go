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
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	defer s.Close()
	setUp := func() (text string) {
		must(s.writer.QueryRow(`SELECT secure_delete || (SELECT group_concat(sql ORDER BY name) FROM sqlite_schema)
			FROM pragma_secure_delete`).Scan(&text))
		return text
	}
	fill := func(word string) {
		var changes core.Changes
		for n := range 100 { // enough for the index to have blocks
			at := time.Now().Add(time.Duration(n) * time.Millisecond)
			text := strings.Repeat(word+" ", 1000)
			changes.Entries = append(changes.Entries, core.Entry{Session: "s", Kind: core.Noted, At: at, Text: text})
		}
		must(s.Save(changes))
		must(s.IndexAll(t.Context()))
	}
	hits := func(word string) int {
		found, err := s.Search(t.Context(), core.Search{Text: word, Limit: 500})
		must(err)
		return len(found)
	}
	before := setUp()
	fill("earlier")
	must(s.ForgetAll(t.Context(), time.Now()))
	fill("later")
	if hits("earlier") != 0 || hits("later") != 100 || setUp() != before {
		t.Errorf("it finds %d and %d, with\n%s\nand not\n%s", hits("earlier"), hits("later"), setUp(), before)
	}
}
