package storage_test

import (
	"crypto/sha256"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/test/agenttest"
)

func TestWhatWasSeenStaysAsLongAsItsSessionAndGoesWithAnErase(t *testing.T) {
	const day = 24 * time.Hour
	store, err := storage.Open(t.TempDir())
	agenttest.Must(t, err)
	defer store.Close()
	content := []byte("seen half way through a turn")
	seen := storage.Version{Kind: storage.Regular, Size: int64(len(content)), Hash: sha256.Sum256(content)}
	now := time.Now()
	mark := func(state core.TurnState) {
		agenttest.Must(t, store.Keep(0, []storage.File{{Version: seen, Content: content}}))
		agenttest.Must(t, store.Save(&storage.Turn{Session: "s", Turn: core.Turn{At: now, State: state}}, nil))
		agenttest.Must(t, store.MarkSeen("s", []storage.Change{{Path: "/a", After: seen}}))
	}
	expect := func(when string, kept bool) {
		marks, err := store.Seen(t.Context(), "s")
		agenttest.Must(t, err)
		_, err = store.Content(t.Context(), seen)
		if (len(marks) == 1) != kept || (err == nil) != kept {
			t.Errorf("%s there are %d marks, and reading the content gives %v", when, len(marks), err)
		}
	}
	mark(core.TurnWhole)
	agenttest.Must(t, store.Prune(t.Context(), now.Add(day), 2*day, storage.MaxTotal, nil))
	expect("after a day", true)
	agenttest.Must(t, store.Prune(t.Context(), now.Add(3*day), 2*day, storage.MaxTotal, nil))
	expect("after three days", false)
	mark(core.TurnOpen)
	agenttest.Must(t, store.Erase(t.Context(), time.Now().Add(time.Second), nil))
	expect("after an erase", false)
}
