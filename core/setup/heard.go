package setup

import (
	"os"
	"path/filepath"
	"time"

	"skerry/core/adapter"
	"skerry/platform/files"
)

func (s Setup) heardMark(agent string) string { return filepath.Join(s.Home.Heard(), agent) }

// Heard reports whether an agent's own hooks have sent an event since it was connected.
func (s Setup) Heard(agent string) bool { return files.Exists(s.heardMark(agent)) }

// heardSinceChange reports whether they have sent one since its settings last changed. Any change can be
// one that the agent rejects, for a reason that Skerry does not know of.
func (s Setup) heardSinceChange(agent, settingsFile string) bool {
	mark, err := os.Stat(s.heardMark(agent))
	if err != nil {
		return false
	}
	settings, err := os.Stat(settingsFile)
	if err != nil || settings.ModTime().After(time.Now()) {
		return true // its time tells nothing
	}
	return !mark.ModTime().Before(settings.ModTime())
}

// Hear notes that they have sent one now. The note is a file, so that doctor can tell while Skerry is closed.
func (s Setup) Hear(agent adapter.Connector) {
	mark := s.heardMark(agent.Identity().Name)
	now := time.Now()
	if os.Chtimes(mark, now, now) != nil && os.MkdirAll(s.Home.Heard(), 0o700) == nil {
		_ = os.WriteFile(mark, nil, 0o600) // the next event tries again
	}
}
