package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/store/database"
)

var noon = time.UnixMilli(1_800_000_000_000)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// latest returns a session's entries, newest first.
func latest(t *testing.T, s *Store) []core.Entry {
	t.Helper()
	page, err := s.Timeline(t.Context(), core.Timeline{Session: "s", Limit: 500})
	must(t, err)
	slices.Reverse(page.Entries)
	return page.Entries
}

func importEntries(t *testing.T, s *Store, reading Reading, entries ...core.Entry) {
	t.Helper()
	part := &Part{Reading: reading}
	must(t, s.SetEntries(part, entries))
	must(t, s.Import(part))
}

func prompt(text string, body *core.Body) core.StoreBatch {
	return core.StoreBatch{Entries: []core.Entry{{Session: "s", Kind: core.Prompted, At: noon, Text: text, Body: body}}}
}

func TestWhatWasSavedIsThereAfterARestart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% name.db")
	s := open(t, path)
	live := core.SessionRecord{
		Session: core.Session{ID: "s", State: core.Working, Task: "'); DROP TABLE events; --"},
		Grants:  []string{"g"},
	}
	denied := core.Settlement{
		Request:  "r1",
		Session:  "s",
		Outcome:  core.Confirmed,
		Decision: core.Decision{Verdict: core.Denied, Reason: "no"},
		By:       "app",
		At:       noon,
	}
	must(t, s.Save(core.StoreBatch{
		Sessions: []core.SessionRecord{live, {Session: core.Session{ID: "over", State: core.Ended}}},
		Entries: []core.Entry{
			{Session: "s", Kind: core.Asked, At: noon, Request: "r1", Body: &core.Body{Call: core.Call{Command: "a\x00b"}}},
			{Session: "s", Kind: core.Asked, At: noon, Request: "r2"},
		},
		Settlements: []core.Settlement{denied, {Request: "r2", Session: "s", Outcome: core.OutcomeOpen}},
	}))
	machine := s.Machine()
	must(t, s.Close())

	s = open(t, path)
	sessions, err := s.LiveSessions(t.Context())
	must(t, err)
	if !reflect.DeepEqual(sessions, []core.SessionRecord{live}) || s.Machine() != machine || machine == "" {
		t.Errorf("sessions %+v on machine %q", sessions, s.Machine())
	}
	entries := latest(t, s)
	expired := entries[0]
	if expired.Settlement.Outcome != core.Expired || expired.HasBody {
		t.Errorf("the request that was open is %+v", expired)
	}
	answered := entries[1]
	settlement := answered.Settlement
	if settlement.Reason != "no" || settlement.By != "app" || settlement.Outcome != core.Confirmed || !answered.HasBody {
		t.Errorf("the request that was denied is %+v", answered)
	}
	body, err := s.EntryBody(t.Context(), core.EntryBody{Seq: answered.Seq})
	if err != nil || body.Call.Command != "a\x00b" {
		t.Errorf("body %+v, %v", body, err)
	}
}

func TestTheTimelineIsPagedBothWays(t *testing.T) {
	s, err := InMemory()
	must(t, err)
	defer s.Close()
	for n := range 5 {
		must(t, s.Save(prompt(fmt.Sprint(n), nil)))
	}
	tests := []struct {
		query core.Timeline
		want  string // the page's texts, and whether there are more
	}{
		{core.Timeline{}, "34 true"},
		{core.Timeline{Before: 4}, "12 true"},
		{core.Timeline{Before: 2}, "0 false"},
		{core.Timeline{From: 2}, "12 true"},
		{core.Timeline{From: 4}, "34 false"},
	}
	for _, test := range tests {
		query := test.query
		query.Session = "s"
		query.Limit = 2
		page, err := s.Timeline(t.Context(), query)
		must(t, err)
		got := ""
		for _, entry := range page.Entries {
			got += entry.Text
		}
		got = fmt.Sprint(got, " ", page.More)
		if got != test.want {
			t.Errorf("%+v gave %s", query, got)
		}
	}
}

func TestADatabaseThatCannotBeUsedIsLeftAsItIs(t *testing.T) {
	withSQL := func(script string) func(string) {
		return func(path string) {
			db := database.Connect(path, "")
			_, err := db.Exec(script)
			must(t, errors.Join(err, db.Close()))
		}
	}
	for want, prepare := range map[string]func(path string){
		"newer Skerry":        withSQL("PRAGMA user_version = 9999"),
		"not one of Skerry's": withSQL("CREATE TABLE theirs (x)"),
		"not a database":      func(path string) { must(t, os.WriteFile(path, []byte(strings.Repeat("junk", 2000)), 0o600)) },
		"malformed": func(path string) {
			must(t, open(t, path).Close())
			must(t, os.Truncate(path, 5000))
		},
	} {
		path := filepath.Join(t.TempDir(), "skerry.db")
		prepare(path)
		before, _ := os.ReadFile(path)
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		if after, _ := os.ReadFile(path); string(after) != string(before) {
			t.Errorf("%s: the file changed", want)
		}
	}
}

func TestAFullDiskFailsASaveWholeAndLaterOnesWork(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "skerry.db"))
	limit := func(pages int) {
		_, err := s.writer.Exec(fmt.Sprint("PRAGMA max_page_count = ", pages))
		must(t, err)
	}
	large := &core.Body{Text: strings.Repeat("x", 100_000)}
	limit(1)
	if err := s.Save(prompt("lost", large)); err == nil || !strings.Contains(err.Error(), "full") {
		t.Fatalf("got %v", err)
	}
	limit(10_000)
	must(t, s.Save(prompt("kept", large)))
	if entries := latest(t, s); len(entries) != 1 || entries[0].Text != "kept" {
		t.Errorf("entries %+v", entries)
	}
}

func TestMigrationsRunOnceEachAndAllOrNothing(t *testing.T) {
	db := database.Connect(filepath.Join(t.TempDir(), "db"), "")
	defer db.Close()
	scripts := []string{"CREATE TABLE a (x); INSERT INTO a VALUES (1)", "INSERT INTO a VALUES (2); broken"}
	if database.Migrate(db, scripts) == nil {
		t.Fatal("a broken migration passed")
	}
	scripts[1] = "INSERT INTO a VALUES (10)"
	must(t, errors.Join(database.Migrate(db, scripts), database.Migrate(db, scripts)))
	var sum int
	must(t, db.QueryRow("SELECT sum(x) FROM a").Scan(&sum))
	if sum != 11 {
		t.Errorf("the rows add up to %d", sum)
	}
}

func TestBodiesAreCappedAndTheirEntriesStay(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "skerry.db"))
	for range 99 {
		must(t, s.Save(prompt("small", &core.Body{Text: "0123456789"})))
	}
	bodies := func() (count int) {
		entries := latest(t, s)
		if len(entries) < 99 {
			t.Fatal("entries were lost")
		}
		for _, entry := range entries {
			if entry.HasBody {
				count++
			}
		}
		return count
	}
	must(t, s.prune(noon, 35))
	if bodies() != 3 {
		t.Errorf("%d bodies fit in 35 bytes", bodies())
	}
	must(t, s.Save(prompt("huge", &core.Body{Text: strings.Repeat("é", maxBody)})))
	body, _ := s.EntryBody(t.Context(), core.EntryBody{Seq: 100})
	if len(body.Text) > maxBody+3 || !strings.HasSuffix(body.Text, "é…") {
		t.Errorf("a huge body was kept at %d bytes", len(body.Text))
	}
	must(t, s.Prune(noon.Add(maxBodyAge+time.Second)))
	if bodies() != 0 {
		t.Errorf("%d bodies outlived their age", bodies())
	}
}

func TestAnImportPastTheSizeLimitKeepsOnlyRecentBodies(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "skerry.db"))
	_, err := s.writer.Exec("INSERT INTO bodies VALUES (99, 0, ?, '{}')", maxBodyTotal+1)
	must(t, err)
	entry := func(age time.Duration) core.Entry {
		return core.Entry{Session: "s", Kind: core.NoteLeft, At: time.Now().Add(-age), Body: &core.Body{Text: "long"}}
	}
	importEntries(t, s, Reading{}, entry(24*time.Hour), entry(0))
	if entries := latest(t, s); !entries[0].HasBody || entries[1].HasBody {
		t.Errorf("got %+v", entries)
	}
}
