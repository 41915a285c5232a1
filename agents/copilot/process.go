package copilot

import (
	"path/filepath"
	"strconv"
	"time"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/transcript"
	"skerry/core"
	"skerry/platform/files"
)

// OneAtATime implements [adapter.SingleConversation].
func (Agent) OneAtATime() {}

// HasEnded implements [adapter.EndDetector]. No hook reports that the terminal has switched to another conversation,
// which keys meant for this session would then reach.
func (Agent) HasEnded(session core.Session) bool {
	if session.Busy() || !session.Runner.InTerminal || !filepath.IsAbs(session.Transcript) {
		return false
	}
	return openedAnother(session) || forked(session)
}

// openedAnother reports whether the session's process has opened another conversation since the session was last heard.
func openedAnother(session core.Session) bool {
	sessions := filepath.Dir(filepath.Dir(session.Transcript))
	data, _ := files.Read(filepath.Join(sessions, "..", "open-sessions-state.json"), 1<<20)
	open, _ := payload.Parse(data)
	lock := "inuse." + strconv.Itoa(session.Runner.PID) + ".lock"
	for id := range open {
		openedAt, _ := time.Parse(time.RFC3339Nano, open.Object(id).Text("openedAt"))
		openedSince := openedAt.After(session.HeardAt) && openedAt.Before(time.Now())
		if openedSince && id != session.NativeID && files.Exists(filepath.Join(sessions, filepath.Base(id), lock)) {
			return true
		}
	}
	return false
}

// forked reports whether the session has been forked since it was last heard. openedAnother misses that, because a fork
// is not listed as open until its first prompt.
func forked(session core.Session) bool {
	last := transcript.Last(session.Transcript)
	at, _ := time.Parse(time.RFC3339Nano, last.Text("timestamp"))
	return last.Object("data").Text("infoType") == "fork" && at.After(session.HeardAt)
}
