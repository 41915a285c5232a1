package vault

import (
	"crypto/sha256"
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
