package checkpoint

import (
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
)

// A lost turn is one that could not be stored. It waits in memory, so that its place among the session's turns is not
// taken for the turn before it. An empty file, for which even a full disk mostly has room, outlasts a restart.
const markerName = "lost-%d-%s"

func (k *Manager) marker(t storage.Turn) string {
	return filepath.Join(k.Folder, fmt.Sprintf(markerName, t.At.UnixMilli(), hex.EncodeToString([]byte(t.Session))))
}

func (k *Manager) lose(t storage.Turn) {
	k.storing.Lock()
	defer k.storing.Unlock()
	lost := storage.Turn{ID: t.ID, Session: t.Session, Root: t.Root, Ended: t.Ended}
	lost.Turn = core.Turn{Number: t.Number, At: t.At, State: core.TurnLost}
	k.lost = append(k.lost, lost)
	if t.ID == 0 {
		_ = os.WriteFile(k.marker(t), nil, 0o600) // without it, only a restart forgets the turn
	}
}

// lostEarlier gives the turns that an earlier Skerry has left markers for.
func lostEarlier(folder string) (lost []storage.Turn) {
	entries, _ := os.ReadDir(folder) // it need not be there yet
	for _, entry := range entries {
		var at int64
		var encoded string
		if _, err := fmt.Sscanf(entry.Name(), markerName, &at, &encoded); err != nil {
			continue
		}
		session, _ := hex.DecodeString(encoded)
		lost = append(
			lost,
			storage.Turn{Session: string(session), Turn: core.Turn{At: time.UnixMilli(at), State: core.TurnLost}},
		)
	}
	return lost
}

// store saves a turn, after all that were lost before it.
func (k *Manager) store(t *storage.Turn, changes []storage.Change, staged ...storage.Staged) error {
	v, err := k.vault()
	if err != nil {
		return err
	}
	k.storing.Lock()
	err = k.storeLost(v)
	k.storing.Unlock()
	if err != nil {
		return err
	}
	return v.Save(t, changes, staged...)
}

// storeLost needs the storing lock.
func (k *Manager) storeLost(v *storage.Store) error {
	for len(k.lost) > 0 {
		if err := v.Save(&k.lost[0], nil); err != nil {
			return err
		}
		_ = os.Remove(k.marker(k.lost[0])) // not each has one
		k.lost = k.lost[1:]
	}
	return nil
}

// turnsOf gives a session's turns, with those that still cannot be stored.
func (k *Manager) turnsOf(ctx context.Context, v *storage.Store, session string) ([]storage.Turn, error) {
	k.storing.Lock()
	defer k.storing.Unlock()
	_ = k.storeLost(v) // they then stay in memory
	turns, err := v.Turns(ctx, session)
	for _, lost := range k.lost {
		if lost.Session != session {
			continue
		}
		at := slices.IndexFunc(turns, func(t storage.Turn) bool { return lost.ID != 0 && t.ID == lost.ID })
		if at >= 0 {
			turns[at].State = core.TurnLost
			continue
		}
		lost.Number = len(turns) + 1
		turns = append(turns, lost)
	}
	return turns, err
}

// missedSince reports whether the log has a prompt and then work after a session's last turn with checkpoints.
// That is so when Skerry was closed, and has since read the agent's own records.
func (k *Manager) missedSince(ctx context.Context, session string, turns []storage.Turn) (missed bool) {
	var ended time.Time
	for _, t := range turns {
		if !t.Restore {
			ended = t.Ended
		}
	}
	if ended.IsZero() {
		return false
	}
	prompted := false
	// Without the log, nothing is known to be missed.
	_ = k.Log.EachEntry(ctx, session, ended.Add(hookTime), func(e core.Entry) bool {
		prompted = prompted || e.Kind == core.Prompted
		missed = prompted && (e.Kind == core.ToolStarted || e.Kind == core.ToolFinished) && mayWrite(e.Call)
		return !missed
	})
	return missed
}
