package core

import "time"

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
	// Run is new at each start. Commands are remembered only for that long.
	Run string `json:"run"`
}

// LinkState says how a connection to another device stands.
type LinkState string

// The states of a link.
const (
	LinkUnused     LinkState = "unused" // a route, while no device is paired or invited
	LinkConnecting LinkState = "connecting"
	LinkUp         LinkState = "up"
	LinkDown       LinkState = "down"
	LinkRefused    LinkState = "refused" // it has to be paired again
)

// A Link is the state of a connection.
type Link struct {
	State LinkState `json:"state"`
	// Since is when it was last up, if it is not now.
	Since time.Time `json:"since,omitzero"`
	Error *Message  `json:"error,omitempty"` // the latest
}

// RouteKind is how devices reach a workstation.
type RouteKind string

// The ways.
const (
	Direct  RouteKind = "direct"
	Relayed RouteKind = "relay"
)

// A Route is one way to this workstation.
type Route struct {
	Way     RouteKind `json:"way"`
	Address string    `json:"address"`
	Link
}

// TerminalRight says when a device may use sessions' terminals.
type TerminalRight string

// The rights. They are stored, so their values never change.
const (
	TerminalDirect TerminalRight = "direct" // not over a relay
	TerminalOn     TerminalRight = "on"
	TerminalOff    TerminalRight = "off"
)

// A Device is a phone or a desktop that is paired with this workstation.
type Device struct {
	ID       string        `json:"id"`
	Name     string        `json:"name"`
	Terminal TerminalRight `json:"terminal"`
	PairedAt time.Time     `json:"paired_at"`
	Alerts   bool          `json:"alerts,omitempty"` // it has subscribed to them
	Way      RouteKind     `json:"way,omitempty"`    // of its latest connection
	Link
}

// A Machine is another workstation whose sessions are shown here. Its name is unique.
type Machine struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	Link
}

// Invite asks for a new way in for one device. It turns on the route that it names, or the direct one if there is none.
type Invite struct {
	answer[Invitation]
	Relay  string `json:"relay,omitempty"`
	Token  string `json:"token,omitempty"` // the relay's
	Direct bool   `json:"direct,omitempty"`
	Listen string `json:"listen,omitempty"`
}

// QueryName implements [Query].
func (Invite) QueryName() string { return "invite" }

// An Invitation pairs one device, once. It is a secret.
type Invitation struct {
	Link    string     `json:"link"`
	Address string     `json:"address"`
	Code    string     `json:"code"`
	Expires time.Time  `json:"expires"`
	Notes   []*Message `json:"notes,omitempty"`
}

// ChangeDevice renames a device, or changes its right. Empty fields stay as they are.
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
	Link string `json:"link"` // an invitation's link, its address and code, or ssh://HOST
	Name string `json:"name,omitempty"`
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

// Reconnect tries the machines that are offline now, and not at their next turn.
type Reconnect struct{}

// ActionName implements [Action].
func (Reconnect) ActionName() string { return "reconnect" }

// Limits on a file from another device, in bytes.
const (
	MaxUpload   = 32 << 20
	UploadChunk = 256 << 10
)

// Upload adds to a file that another device is about to give to a session.
type Upload struct {
	forDevices
	ID     string `json:"id"`
	Name   string `json:"name"`
	Offset int64  `json:"offset"`
	Data   []byte `json:"data"`
}

// ActionName implements [Action].
func (Upload) ActionName() string { return "upload" }

// Uploaded asks for the path of an [Upload], which lasts for an hour.
type Uploaded struct {
	forDevices
	answer[string]
	ID string `json:"id"`
}

// QueryName implements [Query].
func (Uploaded) QueryName() string { return "uploaded" }
