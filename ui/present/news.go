package present

import (
	"reflect"
	"slices"
	"time"

	"skerry/core"
)

// News tells of a session that has come to need the user, has finished or failed, or has a new note.
type News struct {
	Session *core.Session
	// Request is the new request, if the session waits on one that Skerry can answer.
	Request *core.Request
	// Note says that the news is the session's note, not its state.
	Note bool
	// Seen says that the user is looking at the session's terminal.
	Seen bool
}

// Urgent reports whether the snapshot now must be drawn soon. If not, sessions have only gone on to other steps,
// which can wait for a moment.
func Urgent(before, now *core.Snapshot) bool {
	if Pressing(before, now) || len(before.Sessions) != len(now.Sessions) {
		return true
	}
	for i := range now.Sessions {
		if !sameStatus(&before.Sessions[i], &now.Sessions[i]) {
			return true
		}
	}
	return false
}

// Pressing reports whether something other than sessions has changed, such as a request or a setting.
func Pressing(before, now *core.Snapshot) bool {
	sameRequest := func(a, b core.Request) bool { return a.ID == b.ID && a.Deadline.Equal(b.Deadline) }
	return before.ShowCount != now.ShowCount ||
		before.Presses != now.Presses ||
		before.Copies != now.Copies ||
		before.RulesVersion != now.RulesVersion ||
		before.OutboxVersion != now.OutboxVersion ||
		!slices.Equal(before.Lost, now.Lost) ||
		!slices.Equal(before.Notices, now.Notices) ||
		!slices.EqualFunc(before.Requests, now.Requests, sameRequest) ||
		!reflect.DeepEqual(&before.Settings, &now.Settings) ||
		!reflect.DeepEqual(before.Problems, now.Problems) ||
		!reflect.DeepEqual(before.Machines, now.Machines) ||
		!reflect.DeepEqual(before.Devices, now.Devices)
}

func sameStatus(a, b *core.Session) bool {
	sameNote := func(a, b core.Note) bool { return a.ID == b.ID }
	return a.ID == b.ID && a.State == b.State && a.Dismissed == b.Dismissed && a.Muted == b.Muted &&
		a.Filing == b.Filing && a.Stopping == b.Stopping && slices.EqualFunc(a.Notes, b.Notes, sameNote)
}

// NewsSince lists what has happened between two snapshots. Of a muted session, only requests are news.
func NewsSince(before, now *core.Snapshot) []News {
	var items []News
	for i := range now.Requests {
		if request := &now.Requests[i]; before.RequestIndex(request.ID) < 0 {
			items = append(items, News{Session: now.Session(request.Session), Request: request})
		}
	}
	earlier := before.SessionsByID()
	for i := range now.Sessions {
		session := &now.Sessions[i]
		if session.Muted {
			continue
		}
		was := earlier[session.ID]
		newAndRemote := was == nil && session.Machine != ""
		if newAndRemote && session.State != core.Waiting && !wasConnected(before, session.Machine) {
			continue // its machine has only just connected, so what the session did is old
		}
		if hasNewNote(was, session) {
			items = append(items, News{Session: session, Note: true})
		}
		if hasStopped(was, session) && !now.Asks(session.ID) {
			items = append(items, News{Session: session})
		}
	}
	return items
}

// hasNewNote compares a session with what it was, which is nil for a new session.
func hasNewNote(was, session *core.Session) bool {
	latest := session.Note().ID
	if latest == "" {
		return false
	}
	return was == nil || !slices.ContainsFunc(was.Notes, func(note core.Note) bool { return note.ID == latest })
}

// hasStopped reports whether a session has newly come to wait, finished or failed. For a new session, was is nil.
func hasStopped(was, session *core.Session) bool {
	if session.State != core.Waiting && session.State != core.Done && session.State != core.Failed {
		return false
	}
	if session.Dismissed {
		return false // as after a compaction, which leaves a session as it was
	}
	return was == nil || was.State != session.State || !was.ChangedAt.Equal(session.ChangedAt)
}

func wasConnected(before *core.Snapshot, machine string) bool {
	isUp := func(m core.Machine) bool { return m.Name == machine && m.State == core.LinkUp }
	return slices.ContainsFunc(before.Machines, isUp)
}

// Audible reports whether any of the news is to make a sound, and whether that sound is the one for a request.
func Audible(settings core.Settings, items []News, now time.Time) (asking, audible bool) {
	for _, item := range items {
		asks := item.Request != nil || !item.Note && item.Session.State == core.Waiting
		wanted := settings.Sounds == core.AllSounds || settings.Sounds == core.RequestSounds && asks
		if wanted && !item.Seen {
			asking = asking || asks
			audible = true
		}
	}
	return asking, audible && settings.Notifications && !settings.QuietHours.Cover(now)
}
