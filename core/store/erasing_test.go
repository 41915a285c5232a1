package store

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skerry/core"
)

func TestAnErasureThatIsCutShortLeavesNothingInTheFile(t *testing.T) {
	const word = "xylophonic"
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, killed := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "skerry.db")
		s, err := Open(path)
		must(err)
		entry := core.Entry{Session: "s", Kind: core.Noted, At: time.Now(), Text: strings.Repeat(word+" ", 100)}
		for range 100 {
			must(s.Save(core.Changes{Entries: []core.Entry{entry}}))
		}
		if killed {
			must(s.emptyLog(t.Context()))
			must(s.Close())
			s, err = Open(path)
			must(err)
			must(s.FinishErasing(t.Context()))
		} else { // Skerry is quit while it erases the checkpoints, before its last scrub
			must(s.ForgetAll(t.Context(), time.Now()))
		}
		must(s.Close())
		content, err := os.ReadFile(path)
		must(err)
		if count := bytes.Count(content, []byte(word)); count > 0 {
			t.Errorf("killed %t: the word is still in the file %d times", killed, count)
		}
	}
}
