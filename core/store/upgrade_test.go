package store

import (
	"errors"
	"path/filepath"
	"testing"

	"skerry/core"
	"skerry/core/store/database"
)

func TestTheFirstFormatOpensWholeAndItsEntriesAreNotImportedAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "skerry.db")
	old, err := database.Open(path, database.Scripts(migrationFiles)[:1])
	must(t, err)
	const oldRows = `INSERT INTO sessions
			VALUES ('s', ?1, 0, '{"id":"s","title":"Old work","state":"ended","root":"/api"}');
		INSERT INTO events (session, at, kind, data) VALUES ('s', ?1, 'prompted', '{"text":"Fix it"}'),
			('s', ?1, 'tool-started', '{"call":{"id":"c1","tool":"Bash","kind":"run","target":"make all"}}')`
	_, err = old.Exec(oldRows, noon.UnixMilli())
	must(t, errors.Join(err, old.Close()))

	s := open(t, path)
	call := core.Call{ID: "c1", Kind: core.CallRun}
	importEntries(t, s, Reading{Path: "t", Session: "s"}, []core.Entry{
		{Session: "s", Kind: core.Prompted, At: noon, Text: "Fix it\nplease"},
		{Session: "s", Kind: core.ToolStarted, At: noon, Call: call},
		{Session: "s", Kind: core.ToolFinished, At: noon, Call: call, Text: "built"},
	}...)
	if entries := latest(t, s); len(entries) != 2 || entries[0].Result.Text != "built" {
		t.Errorf("the entries are %+v", entries)
	}
	hits, err := s.Search(t.Context(), core.Search{Text: "make", Limit: 9})
	if err != nil || len(hits) != 1 || hits[0].Title != "Old work" {
		t.Errorf("a search gives %+v, %v", hits, err)
	}
	if work, err := s.Milestones(t.Context(), []string{"/api"}, 0, 9); err != nil || len(work) != 1 {
		t.Errorf("its project has %+v, %v", work, err)
	}
}

func TestAnUpgradeNamesWorktreesAfterTheirRepositoryAndReadsSilentCodexTranscriptsAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "skerry.db")
	old, err := database.Open(path, database.Scripts(migrationFiles)[:5])
	must(t, err)
	_, err = old.Exec(`INSERT INTO sessions (id, started_at, live, root, repository, data) VALUES
			('silent', 1, 0, '/src/api-fix', '/src/api', '{"id":"silent","agent":"codex","project":"api-fix"}'),
			('read', 1, 0, '/src/web', '/src/web', '{"id":"read","agent":"codex","project":"web",
				"hosting":{"terminal":"t","worktree":{"path":"/src/web-a","branch":"skerry/a","repository":"/src/web"}}}');
		INSERT INTO events (session, at, kind, data) VALUES ('read', 1, 'prompted', '{"text":"Fix it"}');
		INSERT INTO transcripts VALUES ('a', 'silent', '{"size":9}'), ('b', 'read', '{"size":9}')`)
	must(t, errors.Join(err, old.Close()))

	s := open(t, path)
	inWorktree := s.Record("silent").Project
	plain := s.Record("read").Project
	if inWorktree != "api" || plain != "web" {
		t.Errorf("the projects are %q and %q", inWorktree, plain)
	}
	trees, err := s.Worktrees(t.Context())
	if err != nil || len(trees) != 1 || trees[0].Session != "read" || trees[0].Branch != "skerry/a" {
		t.Errorf("the worktrees are %+v, %v", trees, err)
	}
	for transcript, size := range map[string]int64{"a": 0, "b": 9} {
		if reading, err := s.Reading(t.Context(), transcript); err != nil || reading.Size != size {
			t.Errorf("transcript %s is read as %+v: %v", transcript, reading, err)
		}
	}
}
