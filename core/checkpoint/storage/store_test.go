package storage_test

import (
	"crypto/rand"
	"crypto/sha256"
	"os"
	"path/filepath"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
)

func TestPruningForgetsWholeSessionsByAgeAndSizeAndKeepsWhatIsInUse(t *testing.T) {
	folder := t.TempDir()
	v, err := storage.Open(folder)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	defer v.Close()
	keep := func(project int64) storage.Version {
		content := make([]byte, 1<<20)
		_, _ = rand.Read(content)
		version := storage.Version{Kind: storage.Regular, Size: int64(len(content)), Hash: sha256.Sum256(content)}
		must(v.Keep(project, []storage.File{{Path: "file", Version: version, Content: content}}))
		return version
	}
	now := time.Now().Add(30 * 24 * time.Hour)
	turn := func(session string, daysAgo int) storage.Version {
		version := keep(0)
		at := now.AddDate(0, 0, -daysAgo)
		stored := storage.Turn{Session: session, Turn: core.Turn{State: core.TurnWhole, At: at}}
		must(v.Save(&stored, []storage.Change{{Path: "/file", Before: version}}))
		return version
	}
	used, _, err := v.Project(t.Context(), "/used")
	must(err)
	unused, _, err := v.Project(t.Context(), "/unused")
	must(err)
	versions := []storage.Version{
		keep(used),
		keep(unused),
		turn("old", 15),
		turn("long", 20),
		turn("long", 0),
		turn("last week", 8),
	}
	for _, step := range []struct {
		limit int64
		want  string // for each of the versions, + if it is kept and - if it is not
	}{{storage.MaxTotal, "+--+++"}, {7 << 19, "+--++-"}} {
		must(v.Prune(t.Context(), now, 14*24*time.Hour, step.limit, []int64{used}))
		got := ""
		for _, version := range versions {
			if _, err := v.Content(t.Context(), version); err == nil {
				got += "+"
			} else {
				got += "-"
			}
		}
		if got != step.want {
			t.Errorf("within %d bytes it keeps %s, not %s", step.limit, got, step.want)
		}
	}
	must(v.Close())
	if info, err := os.Stat(filepath.Join(folder, "checkpoints.db")); err != nil || info.Size() > 7<<19 {
		t.Errorf("the file did not shrink: %+v, %v", info, err)
	}
}
