package core

import "slices"

// An Action is what a command asks for. Its name identifies it on the wire.
type Action interface{ ActionName() string }

// A Query asks for something that is not in the snapshot. Its name identifies it on the wire.
type Query interface {
	QueryName() string
	// NewAnswer returns a pointer for [Client.Ask] to fill.
	NewAnswer() any
}

// A QueryFor is a query whose answer has the type A. A query becomes one by embedding answer[A].
type QueryFor[A any] interface {
	Query
	answeredBy(A)
}

// A query embeds answer to state the type of its answer.
type answer[A any] struct{}

func (answer[A]) answeredBy(A) {}

func (answer[A]) NewAnswer() any { return new(A) }

var (
	declaredActions []Action
	declaredQueries []Query
)

// declare makes actions and queries known to the transports, which decode them by name.
// Each file of this package declares its own.
func declare(calls ...any) {
	for _, call := range calls {
		if action, ok := call.(Action); ok {
			declaredActions = append(declaredActions, action)
		} else {
			declaredQueries = append(declaredQueries, call.(Query))
		}
	}
}

// Actions returns the zero value of every action. The caller must not change the slice.
func Actions() []Action { return slices.Clip(declaredActions) }

// Queries returns the zero value of every query. The caller must not change the slice.
func Queries() []Query { return slices.Clip(declaredQueries) }

// Targeted is an action or a query about one session, request, note or outbox item.
// When several machines are joined, such a call goes to the machine that has its target.
type Targeted interface {
	// TargetID returns the target's id, or a prefix of it.
	TargetID() string
}

// DeviceAccess says which paired devices may make a call.
type DeviceAccess int

// The kinds of access. A call that states none can be made only on the workstation.
const (
	NoDevice       DeviceAccess = iota
	AnyDevice                   // every paired device
	TerminalDevice              // only a device that the user has allowed to use terminals
)

// DeviceAccessOf returns which paired devices may make an action or a query.
func DeviceAccessOf(call any) DeviceAccess {
	if open, ok := call.(interface{ DeviceAccess() DeviceAccess }); ok {
		return open.DeviceAccess()
	}
	return NoDevice
}

// A call embeds forDevices to let every paired device make it.
type forDevices struct{}

func (forDevices) DeviceAccess() DeviceAccess { return AnyDevice }

// A call embeds forTerminalDevices if it shows what a terminal has shown.
type forTerminalDevices struct{}

func (forTerminalDevices) DeviceAccess() DeviceAccess { return TerminalDevice }
