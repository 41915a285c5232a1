package core

import "context"

// A Handler serves one kind of call. A feature lists its handlers, and the service registers them with the hub.
// Make one with [OnAction], [OnQuery] or [OnTerminal], each of which sets one of the functions.
type Handler struct {
	// Name is the name of the action or the query.
	Name     string
	Action   func(context.Context, Action) error
	Query    func(context.Context, Query) (any, error)
	Terminal func(ctx context.Context, session string, size Size) (Stream, error)
}

// OnAction returns a handler that passes the actions of type A to carryOut.
func OnAction[A Action](carryOut func(context.Context, A) error) Handler {
	var zero A
	return Handler{
		Name:   zero.ActionName(),
		Action: func(ctx context.Context, action Action) error { return carryOut(ctx, action.(A)) },
	}
}

// OnQuery returns a handler that passes the queries of type Q to answer.
func OnQuery[A any, Q QueryFor[A]](answer func(context.Context, Q) (A, error)) Handler {
	var zero Q
	return Handler{
		Name:  zero.QueryName(),
		Query: func(ctx context.Context, query Query) (any, error) { return answer(ctx, query.(Q)) },
	}
}

// OnTerminal returns the handler that serves [Client.Open].
func OnTerminal(open func(ctx context.Context, session string, size Size) (Stream, error)) Handler {
	return Handler{Terminal: open}
}
