package adapter

import (
	"context"
	"time"

	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// A MessageReceiver is an [Agent] whose hooks can put words into its conversation.
type MessageReceiver interface {
	// FollowUp gives the reply to the end of a turn that makes it go on with text.
	FollowUp(text string) hookwire.Reply
	// Brief gives the reply to a prompt that adds text to it.
	Brief(text string) hookwire.Reply
	// MostFollowUps is how many it takes in a row.
	MostFollowUps() int
}

// A SelectiveReceiver is a [MessageReceiver] of which only some sessions take messages.
type SelectiveReceiver interface {
	// Listens reports whether this one does.
	Listens(session core.Session) bool
}

// A StartContextReceiver is a [MessageReceiver] that takes context when its session starts, and not only with a prompt.
type StartContextReceiver interface {
	// Greet gives the reply to that start which adds text.
	Greet(text string) hookwire.Reply
}

// A Waker is an [Agent] that can be given a prompt while it rests.
type Waker interface {
	// Asleep says why that cannot be done now, or gives nil.
	Asleep(ctx context.Context, host Host, session core.Session) *core.Message
	// Wake gives it the prompt. After any error but [core.ErrPaneBusy], it may or may not have it.
	Wake(ctx context.Context, host Host, session core.Session, text string) error
}

// A Stopper is an [Agent] whose turn can be ended at once.
type Stopper interface {
	// Unstoppable says why this session's cannot, or gives nil.
	Unstoppable(session core.Session) *core.Message
	// Stop ends the turn.
	Stop(ctx context.Context, session core.Session) error
}

// A NextToolStopper is an [Agent] whose turn can be ended when it next starts a tool.
type NextToolStopper interface {
	// Halt gives the reply that does so.
	Halt(reason string) hookwire.Reply
}

// A CommandRunner is an [Agent] whose own commands, such as /compact, can be typed into its terminal.
type CommandRunner interface {
	// RunCommand types one and enters it, if the prompt is empty and no dialog is open.
	RunCommand(ctx context.Context, session core.Session, command string) error
}

// A DeliveryChecker is an [Agent] with a record of what its model was sent, though not one to import.
type DeliveryChecker interface {
	// Sent gives the texts in that record since a time, as [core.Received] events.
	Sent(session core.Session, since time.Time) []core.Event
}

// A DeliveryPath is a way by which words reach an agent's model.
type DeliveryPath int

// The passages.
const (
	AsPrompt   DeliveryPath = iota // what wakes it
	AsFollowUp                     // a hook's reply to the end of a turn
	AsContext                      // a hook's reply to a prompt
)

// A TextPreserver is an [Agent] that knows which texts it hands to its model unchanged.
// Any other is trusted with those of up to [core.MaxMessage] bytes.
type TextPreserver interface {
	// Preserves reports whether a text comes through a passage whole and unchanged.
	Preserves(passage DeliveryPath, text string) bool
}
