package socket

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"sync"
	"time"

	"skerry/core"
)

const (
	// maxCall is the longest line that a client may send.
	maxCall = 1 << 20
	// maxOpenCalls is how many calls a client may have running or waiting for their replies to be read.
	// Beyond that, the server stops reading from the client.
	maxOpenCalls = 64
)

// ServeClient answers a [Client] until the client hangs up. Snapshots are sent at least pace apart,
// unless the requests have changed.
func ServeClient(ctx context.Context, input io.Reader, conn io.WriteCloser, hub core.Client, pace time.Duration) {
	server := &clientServer{hub: hub, pace: pace, out: sender{to: conn}, slots: make(chan struct{}, maxOpenCalls)}
	defer server.running.Wait()
	ctx, hungUp := context.WithCancel(ctx)
	defer hungUp()
	lines := bufio.NewScanner(input)
	lines.Buffer(nil, maxCall)
	for first := true; lines.Scan(); first = false {
		var c call
		if json.Unmarshal(lines.Bytes(), &c) != nil {
			return
		}
		caller := core.CallerOf(ctx)
		caller.LocalOnly = c.LocalOnly
		callerCtx := core.WithCaller(ctx, caller)
		switch c.Verb {
		case verbOpen:
			// Only the first call may open a terminal, or earlier calls' replies would land among its bytes.
			if first {
				serveTerminal(callerCtx, c, lines, conn, hub)
			}
			return
		case verbCancel:
			server.cancel(c.Number)
		default:
			select {
			case server.slots <- struct{}{}:
				server.start(callerCtx, c)
			case <-ctx.Done():
				return
			}
		}
	}
}

// A clientServer runs the calls of one connection.
type clientServer struct {
	hub  core.Client
	pace time.Duration
	out  sender

	slots   chan struct{} // holds a value for each open call
	cancels sync.Map      // each open call's context.CancelFunc, by the call's number
	running sync.WaitGroup
}

func (s *clientServer) cancel(number uint64) {
	if cancel, ok := s.cancels.Load(number); ok {
		cancel.(context.CancelFunc)()
	}
}

// start runs a call in a goroutine, which frees the slot that the caller has taken for it.
func (s *clientServer) start(ctx context.Context, c call) {
	// Another machine's command outlives the connection: the link may drop, and the retry then wants the result.
	if c.Verb == verbSend && c.LocalOnly {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithCancel(ctx)
	s.cancels.Store(c.Number, cancel)
	answer := func(body any) error {
		data, err := json.Marshal(body)
		if err != nil {
			return err
		}
		return s.out.send(reply{Number: c.Number, Body: data})
	}
	s.running.Go(func() {
		defer func() { <-s.slots }()
		defer s.cancels.Delete(c.Number)
		defer cancel()
		if err := s.serveCall(ctx, c, answer); err != nil {
			_ = s.out.send(reply{Number: c.Number, Error: core.MessageOf(err)})
		}
	})
}

// serveCall passes a call to the hub, and calls answer with the body of each reply.
func (s *clientServer) serveCall(ctx context.Context, c call, answer func(body any) error) error {
	switch c.Verb {
	case verbSend:
		action, err := DecodeAction(c.Name, c.Body)
		if err != nil {
			return err
		}
		if err := s.hub.Send(ctx, core.Command{ID: c.Command, Action: action, Via: c.Via}); err != nil {
			return err
		}
		return answer(nil)
	case verbAsk:
		query, err := decodeNamed(c, core.Queries(), core.Query.QueryName)
		if err != nil {
			return err
		}
		value := query.NewAnswer()
		if err := s.hub.Ask(ctx, query, value); err != nil {
			return err
		}
		return answer(value)
	case verbWatch:
		snapshots, err := s.hub.Watch(ctx, core.Audience(c.Name))
		if err != nil {
			return err
		}
		return serveWatch(snapshots, s.pace, answer)
	default:
		return core.NewMessage("error.unsupported", "Name", c.Verb)
	}
}
