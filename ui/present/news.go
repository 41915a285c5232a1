package present

import (
	"reflect"
	"slices"
	"time"

	"skerry/core"
)

// An News is a session that has come to need the user, finished or failed.
type News struct {
	Session *core.Session
	// Request is the new request, if the session waits on one that Skerry can answer.
	Request *core.Request
	// Note says that the news is the session's note, not its state.
	Note bool
	// Seen says that the user is looking at its terminal.
	Seen bool
}

// Urgent reports whether now must be drawn soon. Otherwise sessions have
// only gone on to other steps, which can wait for a moment.
func Urgent(before, now *core.Snapshot) bool {
	if Pressing(before, now) || len(before.Sessions) != len(now.Sessions) {
		return true
	}
	for i := range now.Sessions {
		if !sameStanding(&before.Sessions[i], &now.Sessions[i]) {
			return true
		}
	}
	return false
}

// Pressing reports whether something other than sessions has changed, such as a request or a setting.
func Pressing(before, now *core.Snapshot) bool {
	sameRequest := func(a, b core.Request) bool { return a.ID == b.ID && a.Deadline.Equal(b.Deadline) }
	return before.ShowCount != now.ShowCount || before.Presses != now.Presses || before.Copies != now.Copies ||
		before.RulesVersion != now.RulesVersion || before.OutboxVersion != now.OutboxVersion ||
		!slices.Equal(before.Lost, now.Lost) || !slices.Equal(before.Notices, now.Notices) ||
		!slices.EqualFunc(before.Requests, now.Requests, sameRequest) ||
		!reflect.DeepEqual(&before.Settings, &now.Settings) || !reflect.DeepEqual(before.Problems, now.Problems) ||
		!reflect.DeepEqual(before.Machines, now.Machines) || !reflect.DeepEqual(before.Devices, now.Devices)
}

func sameStanding(a, b *core.Session) bool {
	sameNote := func(a, b core.Note) bool { return a.ID == b.ID }
	return a.ID == b.ID && a.State == b.State && a.Dismissed == b.Dismissed && a.Muted == b.Muted &&
		a.Stopping == b.Stopping && slices.EqualFunc(a.Notes, b.Notes, sameNote)
}

// NewsSince lists what is new in now. Of a muted session, only its requests are.
func NewsSince(before, now *core.Snapshot) []News {
	var items []News
	earlier := before.SessionsByID()
	for i := range now.Requests {
		if request := &now.Requests[i]; before.RequestIndex(request.ID) < 0 {
			items = append(items, News{Session: now.Session(request.Session), Request: request})
		}
	}
	for i := range now.Sessions {
		session := &now.Sessions[i]
		if session.Muted {
			continue
		}
		was := earlier[session.ID]
		if was == nil && session.Machine != "" && session.State != core.Waiting && !wasConnected(before, session.Machine) {
			continue // it is from before
		}
		if session.Note().ID != "" &&
			(was == nil || !slices.ContainsFunc(was.Notes, func(note core.Note) bool { return note.ID == session.Note().ID })) {
			items = append(items, News{Session: session, Note: true})
		}
		if session.State != core.Waiting && session.State != core.Done && session.State != core.Failed {
			continue
		}
		if session.Dismissed {
			continue // as after a compaction, which leaves a session as it was
		}
		if !now.Asks(session.ID) && (was == nil || was.State != session.State || !was.ChangedAt.Equal(session.ChangedAt)) {
			items = append(items, News{Session: session})
		}
	}
	return items
}

func wasConnected(before *core.Snapshot, machine string) bool {
	return slices.ContainsFunc(
		before.Machines,
		func(m core.Machine) bool { return m.Name == machine && m.State == core.LinkUp },
	)
}

// Audible reports whether some news is to make a sound, and whether that is for a question.
func Audible(settings core.Settings, items []News, now time.Time) (asking, audible bool) {
	for _, item := range items {
		asks := item.Request != nil || !item.Note && item.Session.State == core.Waiting
		if !item.Seen && (settings.Sounds == core.AllSounds || settings.Sounds == core.RequestSounds && asks) {
			asking = asking || asks
			audible = true
		}
	}
	return asking, audible && settings.Notifications && !settings.QuietHours.Cover(now)
}
