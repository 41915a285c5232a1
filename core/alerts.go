package core

import (
	"strings"
	"time"
)

func init() {
	declare(Subscribe{}, Presence{}, Seen{}, TestAlert{})
}

// Subscribe says how the calling device wants to be alerted. The zero Subscribe is not at all.
type Subscribe struct {
	forDevices
	Push WebPush `json:"push,omitzero"`
	// Ntfy is a topic's address. It is told only that something waits, unless Details is set.
	Ntfy    string `json:"ntfy,omitempty"`
	Details bool   `json:"details,omitempty"`
}

// ActionName implements [Action].
func (Subscribe) ActionName() string { return "subscribe" }

// WebPush is a browser's subscription. That is bound to one sender's key, so the browser makes the key and gives it to each workstation.
type WebPush struct {
	Endpoint   string `json:"endpoint"`
	P256dh     string `json:"p256dh"`
	Auth       string `json:"auth"`
	PublicKey  string `json:"public_key"`
	PrivateKey string `json:"private_key"`
	// Contact is the page's address, for the push service to know the sender by.
	Contact string `json:"contact"`
}

// PresenceEvery is how often a desktop repeats that the user is at it.
const PresenceEvery = time.Minute

// Presence says whether the user is at a desktop, and which sessions they are looking at there.
type Presence struct {
	forDevices
	Desk    string   `json:"desk"` // any id of its own
	AtDesk  bool     `json:"at_desk"`
	Looking []string `json:"looking,omitempty"`
}

// ActionName implements [Action].
func (Presence) ActionName() string { return "presence" }

// Seen says that these items of the inbox have been on a phone's screen, which puts their alerts off.
type Seen struct {
	forDevices
	Items []string `json:"items"`
}

// ActionName implements [Action].
func (Seen) ActionName() string { return "seen" }

// TestAlert sends the calling device one.
type TestAlert struct{ forDevices }

// ActionName implements [Action].
func (TestAlert) ActionName() string { return "test-alert" }

// An Alert is what a push carries.
type Alert struct {
	// Item is its id in the inbox. A later alert for the same one takes its place.
	Item      string `json:"item"`
	Session   string `json:"session,omitempty"`
	Title     string `json:"title"`
	Body      string `json:"body,omitempty"`
	Blocks    bool   `json:"blocks,omitempty"`
	Warning   bool   `json:"warning,omitempty"`
	Withdrawn bool   `json:"withdrawn,omitempty"`
}

// QuietHours are two times of day, as in "22:00-07:00".
type QuietHours string

func (q QuietHours) bounds() (from, to string, valid bool) {
	first, second, _ := strings.Cut(strings.ReplaceAll(string(q), " ", ""), "-")
	start, startErr := time.Parse("15:04", first)
	end, endErr := time.Parse("15:04", second)
	return start.Format("15:04"), end.Format("15:04"), startErr == nil && endErr == nil
}

// Valid also holds for none.
func (q QuietHours) Valid() bool {
	_, _, valid := q.bounds()
	return valid || q == ""
}

// Cover reports whether a moment is in them, in its own time zone.
func (q QuietHours) Cover(moment time.Time) bool {
	from, to, valid := q.bounds()
	now := moment.Format("15:04")
	if from > to {
		return valid && (now >= from || now < to)
	}
	return valid && now >= from && now < to
}

// Reach says how a user who is not watching can still be asked.
type Reach struct {
	ByPhone bool
	// Wait takes the place of the usual one, if it is longer.
	Wait time.Duration
}
