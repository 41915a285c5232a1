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
	for _, killed := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "skerry.db")
		s, err := Open(path)
		must(t, err)
		entry := core.Entry{Session: "s", Kind: core.NoteLeft, At: time.Now(), Text: strings.Repeat(word+" ", 100)}
		for range 100 {
			must(t, s.Save(core.StoreBatch{Entries: []core.Entry{entry}}))
		}
		if killed {
			must(t, s.emptyLog(t.Context()))
			must(t, s.Close())
			s, err = Open(path)
			must(t, err)
			must(t, s.FinishErasing(t.Context()))
		} else { // Skerry is quit while it erases the checkpoints, before its last scrub
			must(t, s.ForgetAll(t.Context(), time.Now()))
		}
		must(t, s.Close())
		content, err := os.ReadFile(path)
		must(t, err)
		if count := bytes.Count(content, []byte(word)); count > 0 {
			t.Errorf("killed %t: the word is still in the file %d times", killed, count)
		}
	}
}
