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

// markerName is the name of the marker file of a lost turn, with the turn's time and its session.
//
// A lost turn is a turn that could not be stored. It waits in memory, so that the turn before it is not mistaken for
// the session's latest. Its marker outlasts a restart, and is empty because even a full disk mostly has room for that.
const markerName = "lost-%d-%s"

func (m *Manager) marker(t storage.Turn) string {
	session := hex.EncodeToString([]byte(t.Session))
	return filepath.Join(m.Folder, fmt.Sprintf(markerName, t.At.UnixMilli(), session))
}

// markLost remembers that a turn could not be stored.
func (m *Manager) markLost(t storage.Turn) {
	m.lostMu.Lock()
	defer m.lostMu.Unlock()
	lost := storage.Turn{ID: t.ID, Session: t.Session, Root: t.Root, Ended: t.Ended}
	lost.Turn = core.Turn{Number: t.Number, At: t.At, State: core.TurnLost}
	m.lost = append(m.lost, lost)
	if t.ID == 0 {
		_ = os.WriteFile(m.marker(t), nil, 0o600) // without a marker, the turn is still remembered until a restart
	}
}

// lostEarlier returns the turns that an earlier run of Skerry has left markers for.
func lostEarlier(folder string) (lost []storage.Turn) {
	entries, _ := os.ReadDir(folder) // the folder need not exist yet
	for _, entry := range entries {
		var at int64
		var encoded string
		if _, err := fmt.Sscanf(entry.Name(), markerName, &at, &encoded); err != nil {
			continue
		}
		session, _ := hex.DecodeString(encoded)
		turn := core.Turn{At: time.UnixMilli(at), State: core.TurnLost}
		lost = append(lost, storage.Turn{Session: string(session), Turn: turn})
	}
	return lost
}

// storeTurn saves a turn, after first saving all the turns that were lost before it.
func (m *Manager) storeTurn(t *storage.Turn, changes []storage.Change, staged ...storage.Staged) error {
	store, err := m.openStore()
	if err != nil {
		return err
	}
	m.lostMu.Lock()
	err = m.storeLost(store)
	m.lostMu.Unlock()
	if err != nil {
		return err
	}
	return store.Save(t, changes, staged...)
}

// storeLost saves the lost turns, in order. The caller holds m.lostMu.
func (m *Manager) storeLost(store *storage.Store) error {
	for len(m.lost) > 0 {
		if err := store.Save(&m.lost[0], nil); err != nil {
			return err
		}
		_ = os.Remove(m.marker(m.lost[0])) // not every lost turn has a marker
		m.lost = m.lost[1:]
	}
	return nil
}

// turnsOf returns a session's turns, including the lost turns that still cannot be stored.
func (m *Manager) turnsOf(ctx context.Context, store *storage.Store, session string) ([]storage.Turn, error) {
	m.lostMu.Lock()
	defer m.lostMu.Unlock()
	_ = m.storeLost(store) // if this fails, the lost turns stay in memory
	turns, err := store.Turns(ctx, session)
	for _, lost := range m.lost {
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
// That happens when Skerry was closed during the work, and has since read the agent's own records.
func (m *Manager) missedSince(ctx context.Context, session string, turns []storage.Turn) (missed bool) {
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
	_ = m.Log.EachEntry(ctx, session, ended.Add(hookTime), func(e core.Entry) bool {
		prompted = prompted || e.Kind == core.Prompted
		isTool := e.Kind == core.ToolStarted || e.Kind == core.ToolFinished
		missed = prompted && isTool && mayWrite(e.Call)
		return !missed
	})
	return missed
}
