package codex

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/process"
)

// unloadsAfter allows for the minute at rest after which Codex unloads a conversation that its terminal has left.
const unloadsAfter = 70 * time.Second

// Locate implements [adapter.ProcessLocator]. By default one background app-server runs
// every terminal's turns, with the environment of whichever terminal started it.
func (Agent) Locate(_ hookwire.Call, ancestors []process.Info) core.Runner {
	if len(ancestors) == 0 {
		return core.Runner{}
	}
	parent := ancestors[0]
	if !parent.Named("codex") && !strings.HasPrefix(parent.Program, "codex-") {
		return core.Runner{}
	}
	return core.Runner{
		ID:         parent.ID,
		Recognised: true,
		Shared:     slices.Contains(parent.Args, "app-server") || parent.Named("codex-app-server"),
		Unattended: len(parent.Args) > 1 && parent.Args[1] == "exec",
	}
}

// HasEnded implements [adapter.EndDetector]. The daemon keeps a lock file for each thread that it has loaded.
func (Agent) HasEnded(session core.Session) bool {
	if !session.Runner.Shared || homeOf(session) == "" {
		return false
	}
	locks := filepath.Join(homeOf(session), "thread-writer-locks")
	if _, err := os.Stat(locks); err != nil {
		return false // older versions keep no locks
	}
	_, err := os.Stat(filepath.Join(locks, session.NativeID+".lock"))
	return errors.Is(err, fs.ErrNotExist)
}

// MayBeHidden reports whether the session's terminal may have switched to another conversation, as after /clear or
// /fork. Keys meant for this session would then reach the other one. No hook reports the switch, but the new
// conversation gets a lock file.
func MayBeHidden(session core.Session) bool {
	locks := filepath.Join(homeOf(session), "thread-writer-locks")
	own, err := os.Stat(filepath.Join(locks, session.NativeID+".lock"))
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
