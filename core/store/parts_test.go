package store

import (
	"testing"
	"time"

	"skerry/core"
	"skerry/core/adapter"
)

func inMemory(t *testing.T) *Store {
	s, err := InMemory()
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// partOf returns a part of session "s" with one prompt.
func partOf(t *testing.T, s *Store, from, to int64, text string, at time.Time) *Part {
	part := &Part{
		Before:  Reading{Bookmark: adapter.Bookmark{Offset: from}},
		Reading: Reading{Path: "t", Session: "s", Bookmark: adapter.Bookmark{Offset: to}},
	}
	must(t, s.SetEntries(part, []core.Entry{{Session: "s", Kind: core.Prompted, At: at, Text: text}}))
	return part
}

func skimOf(t *testing.T, s *Store, text string, at time.Time) *Part {
	part := partOf(t, s, 0, 0, text, at)
	part.Skim = true
	part.Reading.Skimmed = 10
	part.Describe = func(record *core.SessionRecord, entries []core.Entry) bool {
		record.Session = core.Session{ID: "s", State: core.Ended, Task: entries[0].Text}
		return true
	}
	return part
}

func TestAPartIsStoredOnlyWhereItsTranscriptWasLeftOff(t *testing.T) {
	s := inMemory(t)
	must(t, s.Import(partOf(t, s, 0, 10, "first", noon), partOf(t, s, 0, 10, "read twice", noon)))
	must(t, s.Import(partOf(t, s, 20, 30, "after a gap", noon), partOf(t, s, 10, 20, "second", noon)))
	if entries := latest(t, s); len(entries) != 2 || entries[0].Text != "second" || entries[1].Text != "first" {
		t.Errorf("the entries are %+v", entries)
	}
}

func TestACallThatATranscriptRepeatsIsLoggedOnce(t *testing.T) {
	s := inMemory(t)
	call := core.Entry{Session: "s", Kind: core.ToolStarted, At: noon, Call: core.Call{ID: "c"}}
	importEntries(t, s, Reading{Path: "t"}, call, call)
	importEntries(t, s, Reading{Path: "t"}, call)
	if entries := latest(t, s); len(entries) != 1 {
		t.Errorf("the entries are %+v", entries)
	}
}

func TestASkimBringsNothingForgottenBack(t *testing.T) {
	s := inMemory(t)
	must(t, s.Forget(t.Context(), noon))
	main := skimOf(t, s, "forgotten", noon.Add(-time.Hour))
	companion := skimOf(t, s, "of a subagent", noon.Add(time.Hour))
	companion.OnlyWith = main
	must(t, s.Import(main, companion))
	if record := s.Record("s"); record != nil {
		t.Errorf("there is %+v", record)
	}
	must(t, s.Import(skimOf(t, s, "later", noon.Add(time.Hour))))
	if record := s.Record("s"); record == nil || record.Task != "later" || len(latest(t, s)) != 0 {
		t.Errorf("a later skim leaves %+v and %+v", record, latest(t, s))
	}
}

func TestAMessageThatIsErasedAfterAForksSkimLeavesItsRow(t *testing.T) {
	s := inMemory(t)
	const message = "the axolotl"
	sent := core.Entry{Session: "parent", Kind: core.Prompted, At: noon, Text: message}
	must(t, s.Save(core.StoreBatch{Entries: []core.Entry{sent}}))
	must(t, s.MarkMessage("parent", message, noon))
	must(t, s.Import(skimOf(t, s, message, noon)))
	must(t, s.ForgetMessages(t.Context(), nil))

	rest := partOf(t, s, 0, 10, message, noon)
	rest.Before.Skimmed = 10
	must(t, s.Import(rest))
	if task := s.Record("s").Task; task != core.Erased {
		t.Errorf("its task is %q", task)
	}
}

func TestATranscriptsEntryIsPairedWithAHooksOnlyWithinItsWindow(t *testing.T) {
	s := inMemory(t)
	must(t, s.Save(prompt("go on", nil)))
	must(t, s.Save(prompt("go on", nil)))
	for _, later := range []time.Duration{textWindow + time.Second, textWindow, -textWindow} {
		entry := core.Entry{Session: "s", Kind: core.Prompted, At: noon.Add(later), Text: "go on"}
		importEntries(t, s, Reading{Path: "t"}, entry)
	}
	if entries := latest(t, s); len(entries) != 3 {
		t.Errorf("the entries are %+v", entries)
	}
}
