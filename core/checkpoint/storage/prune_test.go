package storage

import (
	"crypto/sha256"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAPruneSparesAVersionThatWasJustReplaced(t *testing.T) {
	v, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer v.Close()
	project, _, err := v.Project(t.Context(), "/project")
	if err != nil {
		t.Fatal(err)
	}
	keep := func(content string) Version {
		version := Version{Kind: Regular, Size: int64(len(content)), Hash: sha256.Sum256([]byte(content))}
		if err := v.Keep(project, []File{{Path: "a", Version: version, Content: []byte(content)}}); err != nil {
			t.Fatal(err)
		}
		return version
	}
	old := keep("stored long ago")
	if _, err := v.db.Exec("UPDATE contents SET stored_at = 0"); err != nil {
		t.Fatal(err)
	}
	keep("the turn's, which has not been saved yet")
	if err := v.Prune(t.Context(), time.Now(), 24*time.Hour, MaxTotal, []int64{project}); err != nil {
		t.Fatal(err)
	}
	if _, err := v.Content(t.Context(), old); err != nil {
		t.Error(err)
	}
}

func TestThePagesOfPrunedContentsGoBackToTheDisk(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := t.TempDir()
	v, err := Open(folder)
	must(err)
	random := rand.NewChaCha8([32]byte{})
	contents := make([]File, 50)
	for i := range contents {
		content := make([]byte, 100_000)
		_, _ = random.Read(content) // never fails
		contents[i] = File{Content: content}
		contents[i].Version = Version{Kind: Regular, Size: 100_000, Hash: sha256.Sum256(content)}
	}
	must(v.Keep(0, contents))
	must(v.Prune(t.Context(), time.Now().Add(time.Hour), 24*time.Hour, MaxTotal, nil))
	must(v.Close())
	info, err := os.Stat(filepath.Join(folder, "checkpoints.db"))
	must(err)
	if info.Size() > 100_000 {
		t.Errorf("the file still has %d bytes", info.Size())
	}
}
