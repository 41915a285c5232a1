package codex

import (
	"os"
	"path/filepath"
	"time"

	"skerry/core"
)

// A conversation that its terminal has left is unloaded after a minute at rest.
const unloadsAfter = 70 * time.Second

// MayBeHidden reports whether the session's terminal may have turned to another conversation, as after /clear
// or /fork, where keys meant for this one would land. No hook tells of that, but the new one gets a lock file.
func MayBeHidden(session core.Session) bool {
	locks := filepath.Join(homeOf(session), "thread-writer-locks")
	own, err := os.Stat(filepath.Join(locks, session.Native+".lock"))
	if err != nil {
		return false // older versions keep none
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
