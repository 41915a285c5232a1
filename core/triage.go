package core

import (
	"slices"
	"time"
)

func init() { declare(Triage{}) }

// A Filing says where the user has put a session. The core keeps it, so that all screens agree.
type Filing struct {
	// Pinned keeps the session in the list, even after it has ended.
	Pinned bool `json:"pinned,omitempty"`
	// Archived keeps the session out of the list until it has news.
	Archived bool `json:"archived,omitempty"`
	// SnoozedUntil keeps the session out of the inbox until then, or until it has news.
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
}

// Snoozed reports whether the session is snoozed. The core ends a snooze when its time has come.
func (f Filing) Snoozed() bool { return !f.SnoozedUntil.IsZero() }

// Surface brings an archived or snoozed session back to the list.
func (f *Filing) Surface() {
	f.Archived = false
	f.SnoozedUntil = time.Time{}
}

// HasResult reports whether the session's last turn has finished or failed.
func (s *Session) HasResult() bool { return s.State == Done || s.State == Failed }

// Unread reports whether the session has a result or a note that the user has not seen.
func (s *Session) Unread() bool { return s.HasResult() && !s.Dismissed || len(s.Notes) > 0 }

// TriageChange is what a [Triage] does to a session.
type TriageChange string

// The changes.
const (
	MarkRead   TriageChange = "read" // for the session's result and its notes
	MarkUnread TriageChange = "unread"
	Pin        TriageChange = "pin"
	Unpin      TriageChange = "unpin"
	Snooze     TriageChange = "snooze"
	Archive    TriageChange = "archive"
	BringBack  TriageChange = "bring-back" // ends a snooze, or takes the session out of the archive
)

// MaxSnooze is the longest snooze.
const MaxSnooze = 30 * 24 * time.Hour

// Triage marks a session as read or unread, or pins, snoozes or archives it. It never answers a request.
type Triage struct {
	forDevices
	Session string       `json:"session"`
	Change  TriageChange `json:"change"`
	// Seconds is the length of a snooze. It is not a time of day, since the sender's clock may differ.
	Seconds int `json:"seconds,omitempty"`
}

// ActionName implements [Action].
func (Triage) ActionName() string { return "triage" }

// TargetID implements [Targeted].
func (a Triage) TargetID() string { return a.Session }

// Apply makes the change to a session, or says why it cannot be made.
func (a Triage) Apply(s *Session, now time.Time) error {
	switch a.Change {
	case MarkRead:
		markRead(s)
	case MarkUnread:
		s.Dismissed = false
		s.Surface()
	case Pin:
		s.Pinned = true
		s.Archived = false
	case Unpin:
		s.Pinned = false
	case Snooze:
		return a.snooze(s, now)
	case Archive:
		if s.State == Waiting && !s.Dismissed { // its agent would wait for ever, out of sight
			return NewMessage("triage.stillWaits")
		}
		markRead(s)
		s.Filing = Filing{Archived: s.Live()}
	case BringBack:
		s.Surface()
	default:
		return NewMessage("triage.unknownChange", "Change", a.Change)
	}
	return nil
}

func markRead(s *Session) {
	s.Notes = nil
	if s.HasResult() {
		s.Dismissed = true
	}
}

func (a Triage) snooze(s *Session, now time.Time) error {
	switch {
	case !s.Live():
		return NewMessage("triage.ended")
	case a.Seconds < 1 || a.Seconds > int(MaxSnooze.Seconds()):
		return NewMessage("triage.badSnooze")
	}
	s.Archived = false
	s.SnoozedUntil = now.Add(time.Duration(a.Seconds) * time.Second).Round(0) // by the wall clock, which runs in sleep
	return nil
}

// WithoutSnoozed returns the snapshot without snoozed sessions and their requests, for a screen that calls for
// attention.
func (s *Snapshot) WithoutSnoozed() *Snapshot {
	isSnoozed := func(session Session) bool { return session.Snoozed() }
	if !slices.ContainsFunc(s.Sessions, isSnoozed) {
		return s
	}
	awake := *s
	awake.Sessions = slices.DeleteFunc(slices.Clone(s.Sessions), isSnoozed)
	awake.Requests = slices.DeleteFunc(slices.Clone(s.Requests), func(r Request) bool {
		return awake.Session(r.Session) == nil
	})
	return &awake
}
