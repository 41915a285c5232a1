package core

import (
	"context"
	"time"
)

func init() {
	declare(
		Invite{},
		ChangeDevice{},
		Revoke{},
		Join{},
		Leave{},
		Reconnect{},
		Upload{},
		Uploaded{},
	)
}

// A Workstation is a running Skerry, as other devices know it.
type Workstation struct {
	Name string `json:"name"`
	// Run is an id that changes at each start. The workstation recognises a repeated command only within one run.
	Run string `json:"run"`
}

// LinkState says how a connection to another device stands.
type LinkState string

// The states of a link.
const (
	LinkUnused     LinkState = "unused" // the route is idle, because no device is paired or invited
	LinkConnecting LinkState = "connecting"
	LinkUp         LinkState = "up"
	LinkDown       LinkState = "down"
	LinkRefused    LinkState = "refused" // the device has to be paired again
)

// A Link is the state of a connection.
type Link struct {
	State LinkState `json:"state"`
	// Since is when the link was last up. It is set only while the link is not up.
	Since time.Time `json:"since,omitzero"`
	Error *Message  `json:"error,omitempty"` // the latest failure
}

// RouteKind says how devices reach a workstation.
type RouteKind string

// The kinds of route.
const (
	Direct  RouteKind = "direct" // the workstation listens on an address of its own
	Relayed RouteKind = "relay"  // both sides connect to a relay
)

// A Route is one way by which devices reach this workstation.
type Route struct {
	Kind    RouteKind `json:"way"`
	Address string    `json:"address"`
	Link
}

// TerminalRight says when a device may use sessions' terminals.
type TerminalRight string

// The rights. They are stored, so their values never change.
const (
	TerminalDirect TerminalRight = "direct" // only over a direct route
	TerminalOn     TerminalRight = "on"
	TerminalOff    TerminalRight = "off"
)

// A Device is a phone or a desktop that is paired with this workstation.
type Device struct {
	ID        string        `json:"id"`
	Name      string        `json:"name"`
	Terminal  TerminalRight `json:"terminal"`
	PairedAt  time.Time     `json:"paired_at"`
	Alerts    bool          `json:"alerts,omitempty"` // the device has subscribed to alerts
	RouteKind RouteKind     `json:"way,omitempty"`    // the route of its latest connection
	Link
}

// A Machine is another workstation whose sessions are shown here. Its name is unique.
type Machine struct {
	Name     string `json:"name"`
	Address  string `json:"address"`
	UserHome string `json:"user_home,omitempty"`
	// Alerts is what the machine last said of this device's subscription.
	Alerts AlertState `json:"alerts,omitempty"`
	Link
}

// AlertState says whether a workstation has a device's subscription. It is empty while that is not known.
type AlertState string

// The states of a subscription.
const (
	AlertsOn  AlertState = "on"
	AlertsOff AlertState = "off"
)

// ErrUnsure means that a link was lost after a command was sent, so the command may or may not have been carried out.
var ErrUnsure = &Message{Key: "fleet.unsure"}

// Invite asks for an invitation that pairs one device. It turns on the route that it names, or the direct route if
// there is no other.
type Invite struct {
	answer[Invitation]
	Relay  string `json:"relay,omitempty"`  // the address of a relay to use
	Token  string `json:"token,omitempty"`  // the relay's access token
	Direct bool   `json:"direct,omitempty"` // use the direct route
	Listen string `json:"listen,omitempty"` // the address on which the direct route listens
}

// QueryName implements [Query].
func (Invite) QueryName() string { return "invite" }

// An Invitation pairs one device, once. It is a secret.
type Invitation struct {
	Link    string     `json:"link"`    // holds all that a device needs to pair
	Address string     `json:"address"` // with Code, takes the place of Link
	Code    string     `json:"code"`
	Expires time.Time  `json:"expires"`
	Notes   []*Message `json:"notes,omitempty"`
}

// ChangeDevice renames a device, or changes its right to use terminals. Empty fields stay as they are.
type ChangeDevice struct {
	Device   string        `json:"device"` // a name, or the start of an id
	Name     string        `json:"name,omitempty"`
	Terminal TerminalRight `json:"terminal,omitempty"`
}

// ActionName implements [Action].
func (ChangeDevice) ActionName() string { return "change-device" }

// Revoke unpairs a device, and ends its connections.
type Revoke struct {
	Device string `json:"device"`
}

// ActionName implements [Action].
func (Revoke) ActionName() string { return "revoke" }

// Join shows another workstation's sessions here.
type Join struct {
	Link string `json:"link"`           // an invitation's link, its address and code, or ssh://HOST
	Name string `json:"name,omitempty"` // what this device is to call that workstation
	// As is what that workstation is to call this device.
	As string `json:"as,omitempty"`
}

// ActionName implements [Action].
func (Join) ActionName() string { return "join" }

// Leave stops showing a machine's sessions.
type Leave struct {
	Machine string `json:"machine"`
}

// ActionName implements [Action].
func (Leave) ActionName() string { return "leave" }

// Reconnect tries the offline machines at once, instead of waiting for their next scheduled attempt.
type Reconnect struct {
	// Woken says that the device has slept or changed its network. Its connections have then most likely died without
	// notice, so one that does not answer at once is replaced.
	Woken bool `json:"woken,omitempty"`
}

// ActionName implements [Action].
func (Reconnect) ActionName() string { return "reconnect" }

// Limits on a file from another device, in bytes.
const (
	MaxUpload   = 32 << 20  // the whole file
	UploadChunk = 256 << 10 // one [Upload]
)

// Upload adds a chunk to a file that another device is about to send to a session.
type Upload struct {
	forDevices
	ID     string `json:"id"`
	Name   string `json:"name"`
	Offset int64  `json:"offset"`
	Data   []byte `json:"data"`
}

// ActionName implements [Action].
func (Upload) ActionName() string { return "upload" }

// Uploaded asks for the path of the file that [Upload] has written. The file is kept for an hour.
type Uploaded struct {
	forDevices
	answer[string]
	ID string `json:"id"`
}

// QueryName implements [Query].
func (Uploaded) QueryName() string { return "uploaded" }

type progressKey struct{}

// WithUploadProgress returns a context whose commands report what share of their files has reached the machine.
func WithUploadProgress(ctx context.Context, report func(share float64)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// ReportUpload calls the function that [WithUploadProgress] has put in ctx, if there is one.
func ReportUpload(ctx context.Context, share float64) {
	if report, ok := ctx.Value(progressKey{}).(func(share float64)); ok {
		report(share)
	}
}
