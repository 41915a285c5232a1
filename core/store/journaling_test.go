package store

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/store/journal"
)

func journalIn(folder string) [2]string {
	return [2]string{filepath.Join(folder, "1"), filepath.Join(folder, "2")}
}

// restart closes a store, if one is given, and opens its files again. That is like a kill, since Close saves nothing.
func restart(t *testing.T, folder string, earlier *Store) *Store {
	t.Helper()
	if earlier != nil {
		must(t, earlier.Close())
	}
	s, err := OpenJournaled(filepath.Join(folder, "skerry.db"), journalIn(folder))
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func noted(text string) core.StoreBatch {
	return core.StoreBatch{Entries: []core.Entry{{Session: "s", Kind: core.NoteLeft, At: noon, Text: text}}}
}

func expectNotes(t *testing.T, s *Store, want ...string) {
	t.Helper()
	var got []string
	for _, entry := range slices.Backward(latest(t, s)) {
		got = append(got, entry.Text)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the log has %q, not %q", got, want)
	}
}

func TestTheJournalIsReplayedOnceWhereverAKillComes(t *testing.T) {
	folder := t.TempDir()
	s := restart(t, folder, nil)
	must(t, s.Journal(noted("saved")))
	batch := noted("saved")
	batch.Journaled = s.SealJournal()
	must(t, s.Journal(noted("waiting")))
	var contents [2][]byte
	for i, path := range journalIn(folder) {
		contents[i], _ = os.ReadFile(path)
	}
	must(t, s.Save(batch))

	// The first round is a kill before the save emptied the journal, and the second a kill before the replay did.
	for range 2 {
		for i, path := range journalIn(folder) {
			must(t, os.WriteFile(path, contents[i], 0o600))
		}
		s = restart(t, folder, s)
		expectNotes(t, s, "saved", "waiting")
	}
	must(t, s.Journal(noted("later")))
	expectNotes(t, restart(t, folder, s), "saved", "waiting", "later")
}

func TestWhatIsClearedFromTheJournalOrWasForAnotherDatabaseDoesNotComeBack(t *testing.T) {
	folder := t.TempDir()
	s := restart(t, folder, nil)
	must(t, s.Journal(noted("erased")))
	must(t, s.ClearJournal())
	must(t, s.Journal(noted("kept")))
	s = restart(t, folder, s)
	expectNotes(t, s, "kept")

	must(t, s.Journal(noted("old")))
	must(t, s.Close())
	must(t, os.Remove(filepath.Join(folder, "skerry.db")))
	expectNotes(t, restart(t, folder, nil))
}

func TestARecordThatCannotBeReplayedCostsNoOtherAndDoesNotStopTheStart(t *testing.T) {
	folder := t.TempDir()
	s := restart(t, folder, nil)
	must(t, s.Journal(noted("before")))
	must(t, s.journal.Load().Append(func(io.Writer) error { return nil }))
	must(t, s.Journal(noted("after")))
	s = restart(t, folder, s)
	expectNotes(t, s, "before", "after")
	if left, err := journal.Read(journalIn(folder), s.Machine(), 0); len(left) > 0 || err != nil {
		t.Errorf("the journal still has %d records: %v", len(left), err)
	}
}

func TestTheJournalKeepsAllThatIsSaved(t *testing.T) {
	at := time.Date(2027, 1, 2, 3, 4, 5, 6, time.UTC)
	changes := core.StoreBatch{
		Sessions:    []core.SessionRecord{{Session: core.Session{ID: "s", HeardAt: at}, Grants: []string{"make"}}},
		Entries:     []core.Entry{{Session: "s", Kind: core.Asked, At: at, Request: "r", Body: &core.Body{Text: "all"}}},
		Settlements: []core.Settlement{{Request: "r", Session: "s", RepeatKey: "habit", At: at}},
		Limits:      []core.PlanLimit{{Minutes: 300}},
		Rewinds:     []core.Rewind{{Session: "s", To: at}},
	}
	var data bytes.Buffer
	must(t, encodeChanges(&data, changes))
	decoded, err := decodeChanges(data.Bytes())
	must(t, err)
	if !reflect.DeepEqual(decoded, changes) {
		t.Errorf("it gives %+v", decoded)
	}
}
