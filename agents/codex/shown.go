package codex

import (
	"os"
	"path/filepath"
	"time"

	"skerry/core"
)

// unloadsAfter allows for the minute at rest after which Codex unloads a conversation that its terminal has left.
const unloadsAfter = 70 * time.Second

// MayBeHidden reports whether the session's terminal may have switched to another conversation, as after /clear or
// /fork. Keys meant for this session would then reach the other one. No hook reports the switch, but the new
// conversation gets a lock file.
func MayBeHidden(session core.Session) bool {
	locks := filepath.Join(homeOf(session), "thread-writer-locks")
	own, err := os.Stat(filepath.Join(locks, session.Native+".lock"))
	if err != nil {
		return false // older versions keep no locks
	}
	entries, _ := os.ReadDir(locks)
	for _, entry := range entries {
		other, err := entry.Info()
		if err != nil || filepath.Ext(entry.Name()) != ".lock" || entry.Name()[0] == '.' {
			continue
		}
		if other.ModTime().After(own.ModTime()) && session.HeardAt.Sub(other.ModTime()) < unloadsAfter {
			return true
		}
	}
	return false
}
