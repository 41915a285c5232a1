package core

import (
	"strings"
	"time"
)

func init() {
	declare(Subscribe{}, Presence{}, Seen{}, TestAlert{})
}

// Subscribe says how the calling device wants to be alerted. The zero Subscribe turns its alerts off.
type Subscribe struct {
	forDevices
	Push WebPush `json:"push,omitzero"`
	// Ntfy is the address of an ntfy topic. The topic is told only that something waits, unless Details is set.
	Ntfy    string `json:"ntfy,omitempty"`
	Details bool   `json:"details,omitempty"`
}

// ActionName implements [Action].
func (Subscribe) ActionName() string { return "subscribe" }

// WebPush is a browser's push subscription. A subscription is bound to one sender's key, so the browser makes the key
// and gives it to each workstation.
type WebPush struct {
	Endpoint   string `json:"endpoint"`   // where the push service takes messages
	P256dh     string `json:"p256dh"`     // the browser's public key, for encrypting messages
	Auth       string `json:"auth"`       // the browser's secret, for encrypting messages
	PublicKey  string `json:"public_key"` // the sender's key pair, for signing messages
	PrivateKey string `json:"private_key"`
	// Contact is the address of the web app, by which the push service identifies the sender.
	Contact string `json:"contact"`
}

// PresenceEvery is how often a desktop repeats that the user is at it.
const PresenceEvery = time.Minute

// Presence says whether the user is at a desktop, and which sessions they are looking at there.
type Presence struct {
	forDevices
	Desk    string   `json:"desk"` // any id that the desktop has chosen for itself
	AtDesk  bool     `json:"at_desk"`
	Looking []string `json:"looking,omitempty"` // the ids of sessions
}

// ActionName implements [Action].
func (Presence) ActionName() string { return "presence" }

// Seen says that these items of the inbox have been on a phone's screen, which postpones their alerts.
type Seen struct {
	forDevices
	Items []string `json:"items"`
}

// ActionName implements [Action].
func (Seen) ActionName() string { return "seen" }

// TestAlert sends a sample alert to the calling device.
type TestAlert struct{ forDevices }

// ActionName implements [Action].
func (TestAlert) ActionName() string { return "test-alert" }

// An Alert is the content of a push notification.
type Alert struct {
	// Item is the id of the inbox item. A later alert for the same item replaces this one.
	Item      string `json:"item"`
	Session   string `json:"session,omitempty"`
	Title     string `json:"title"`
	Body      string `json:"body,omitempty"`
	Blocks    bool   `json:"blocks,omitempty"`    // an agent is waiting for the user
	Warning   bool   `json:"warning,omitempty"`   // as in [InboxItem]
	Withdrawn bool   `json:"withdrawn,omitempty"` // the item has left the inbox
	// Waiting is how many things on the workstation block an agent, for the app's badge.
	Waiting int `json:"waiting,omitempty"`
	// From names the workstation, so that a phone can add up the badge for several.
	From string `json:"from,omitempty"`
}

// QuietHours are the time of day without alerts, written as in "22:00-07:00".
type QuietHours string

// bounds returns the start and the end as zero-padded times, which compare correctly as strings.
func (q QuietHours) bounds() (from, to string, valid bool) {
	first, second, _ := strings.Cut(strings.ReplaceAll(string(q), " ", ""), "-")
	start, startErr := time.Parse("15:04", first)
	end, endErr := time.Parse("15:04", second)
	return start.Format("15:04"), end.Format("15:04"), startErr == nil && endErr == nil
}

// Valid reports whether the hours are well formed or empty.
func (q QuietHours) Valid() bool {
	_, _, valid := q.bounds()
	return valid || q == ""
}

// Cover reports whether a moment, read in its own time zone, is within the quiet hours.
func (q QuietHours) Cover(moment time.Time) bool {
	from, to, valid := q.bounds()
	if !valid {
		return false
	}
	now := moment.Format("15:04")
	if from > to { // the hours span midnight
		return now >= from || now < to
	}
	return now >= from && now < to
}

// Reach says how a user who is not watching can still be asked.
type Reach struct {
	// ByPhone says that a phone can be alerted, so a request stays open even if nobody is watching.
	ByPhone bool
	// Wait replaces the usual lifetime of a request, if it is longer.
	Wait time.Duration
}
