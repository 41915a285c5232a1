package adapter

import (
	"context"

	"skerry/core"
)

// A LaunchSpec is what an adapter is to make a command line of.
type LaunchSpec struct {
	core.LaunchChoices
	Program, Folder, Name, Task string
	Images, Extra               []string
	// For a review, Root is its project's folder, and Secrets the files there that it must not read.
	Root    string
	Secrets []string
	// Resume is the agent's id for the conversation to go on with.
	Resume string
	// Rejoin says that its server has run on while Skerry was away. Spoken and Busy say how it was left.
	Rejoin, Spoken, Busy bool
}

// A LaunchCommand is how to start an agent.
type LaunchCommand struct {
	Args       []string
	Env, Unset []string // variables
	// TaskLeft says that the arguments do not hold the task.
	TaskLeft bool
	// Native is the id that its session will have, where that can be chosen.
	Native string
	Link   string // to the session elsewhere
}

// A Startable is an [Agent] that can be started.
type Startable interface {
	// Offer says how, on host.
	Offer(host Host) core.LaunchOption
}

// A Launcher is a [Startable] that can resume a conversation, and most often take a task, on its command line.
type Launcher interface {
	Startable
	// Recipe gives its command line.
	Recipe(host Host, start LaunchSpec) LaunchCommand
	// Gate says what holds it up, if that is what its screen shows.
	Gate(screen string) *core.Message
}

// A Reviewer is a [Launcher] that has [core.ReviewMode].
type Reviewer interface {
	// Reviews marks it as one.
	Reviews()
}

// A ServerDriver is a [Launcher] that can run as a server, with Skerry for its screen.
type ServerDriver interface {
	// ServerArgs gives the command line that serves on a socket.
	ServerArgs(start LaunchSpec, socket string) []string
	// ViewerArgs gives one that shows a session of that server in a terminal.
	ViewerArgs(program, socket string, session core.Session) []string
	// Converse starts or resumes a conversation on that server. It lasts until ctx ends or the server does.
	Converse(ctx context.Context, socket string, start LaunchSpec, sink Sink) (Conversation, error)
}

// A RequestAttacher is an [Agent] that can show a request in its own terminal and in Skerry at once.
type RequestAttacher interface {
	// Attach returns once the session's requests go to sink. That lasts until done is closed, at the end of the turn.
	Attach(ctx context.Context, session core.Session, sink Sink) (done <-chan struct{}, err error)
}

// A Sink takes the events of one session that come from no hook.
type Sink interface {
	// Tell takes in events, in order. The first of all has to name the session.
	Tell(events ...core.Event)
	// Ask opens a request, and gives a function that waits for its decision. If that one's context ends first, it was settled elsewhere.
	Ask(e core.Event) func(context.Context) core.Decision
}

// A Conversation is a session that Skerry drives.
type Conversation interface {
	// Say starts a turn or, in one, steers it.
	Say(ctx context.Context, text string, images []string) error
	Interrupt(ctx context.Context) error
	// Done is closed when the connection is over.
	Done() <-chan struct{}
}
