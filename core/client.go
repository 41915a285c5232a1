package core

import (
	"context"

	"skerry/platform/process"
)

// A Client is all that a screen may use. The hub is a Client, and so is a connection to a hub.
type Client interface {
	// Watch sends the current snapshot and then newer ones, until ctx or the hub ends. A slow receiver skips to the
	// newest and holds nobody up.
	Watch(ctx context.Context, as Audience) (<-chan Snapshot, error)
	// Send carries out a command. Sending the same command again changes nothing.
	Send(ctx context.Context, command Command) error
	Asker
	// Open shows the terminal of a session that Skerry started, at this size, until the stream is closed.
	// Given a name from [ShellOf], it shows that shell instead, and starts it if need be.
	Open(ctx context.Context, session string, size Size) (Stream, error)
}

// An Asker answers queries.
type Asker interface {
	// Ask stores the answer to query in the value that answer points to. [Ask] is the typed form.
	Ask(ctx context.Context, query Query, answer any) error
}

// Audience says who sees a watcher's snapshots.
type Audience string

// The audiences. Requests that hide an agent's own dialog wait only while a person is watching.
const (
	Person  Audience = "person"  // a screen that a person can see
	Program Audience = "program" // a reader that cannot answer requests
	Desktop Audience = "desktop" // a program that acts on [PressShortcut]
)

// A Command is an action with an id of its own, so that a retry is harmless.
type Command struct {
	ID     string
	Action Action
	Via    Via
}

// Via says which part of the interface a command came from. The sender states it, and the log records it.
type Via string

// The places that commands come from.
const (
	ViaIsland      Via = "island"
	ViaWindow      Via = "window"
	ViaShortcut    Via = "shortcut"
	ViaPhone       Via = "phone"
	ViaCommandLine Via = "command-line"
)

// Do sends action as a new command.
func Do(ctx context.Context, client Client, action Action) error {
	return client.Send(ctx, Command{ID: NewID(), Action: action})
}

// Ask returns the answer to query.
func Ask[A any](ctx context.Context, client Asker, query QueryFor[A]) (A, error) {
	var answer A
	err := client.Ask(ctx, query, &answer)
	return answer, err
}

// A Caller is the sender of a command or query. The transport fills it in, so that a sender cannot pose as another.
type Caller struct {
	Name string // such as [FromApp] or [FromSocket]
	Via  Via    // copied from the command
	// Lineage is a local caller's process and its ancestors.
	Lineage []process.ID
	// Unidentified marks a local caller whose process could not be looked up.
	Unidentified bool
	// LocalOnly marks another machine. It is told only about this machine, and not about the ones that this has joined.
	LocalOnly bool
	// Paired marks a device that has come over the link.
	Paired bool
}

// Elsewhere reports whether the answer goes to another device.
func (c Caller) Elsewhere() bool { return c.LocalOnly || c.Paired }

// The names of callers on this machine.
const (
	FromApp    = "app"    // the process that runs the core
	FromSocket = "socket" // another process
)

type callerKey struct{}

// WithCaller returns a context whose commands and queries count as made by caller.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf returns the caller that [WithCaller] has put in ctx. Without one, the call comes from this process.
func CallerOf(ctx context.Context) Caller {
	if caller, ok := ctx.Value(callerKey{}).(Caller); ok {
		return caller
	}
	return Caller{Name: FromApp}
}
