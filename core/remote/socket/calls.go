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
	maxCall = 1 << 20
	// A client that has this many calls open, or has not read their replies, is not read from.
	maxOpenCalls = 64
)

// ServeClient answers a [Client] until it hangs up. Its snapshots come no closer than pace, except for requests.
func ServeClient(ctx context.Context, input io.Reader, conn io.WriteCloser, hub core.Client, pace time.Duration) {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, hungUp := context.WithCancel(ctx)
	defer hungUp()
	var cancels sync.Map
	out := &sender{to: conn}
	room := make(chan struct{}, maxOpenCalls)
	lines := bufio.NewScanner(input)
	lines.Buffer(nil, maxCall)
	for first := true; lines.Scan(); first = false {
		var c call
		if json.Unmarshal(lines.Bytes(), &c) != nil {
			return
		}
		caller := core.CallerOf(ctx)
		caller.LocalOnly = c.LocalOnly
		stamped := core.WithCaller(ctx, caller)
		if c.Verb == verbOpen {
			if first { // or replies would land among the terminal's bytes
				serveTerminal(stamped, c, lines, conn, hub)
			}
			return
		}
		if c.Verb == verbCancel {
			if cancel, ok := cancels.Load(c.Number); ok {
				cancel.(context.CancelFunc)()
			}
			continue
		}
		select {
		case room <- struct{}{}:
		case <-ctx.Done():
			return
		}
		if c.Verb == verbSend && c.LocalOnly { // its link may drop, and its retry then wants the result
			stamped = context.WithoutCancel(stamped)
		}
		callCtx, cancel := context.WithCancel(stamped)
		cancels.Store(c.Number, cancel)
		running.Go(func() {
			defer func() { <-room }()
			defer cancels.Delete(c.Number)
			defer cancel()
			err := serveCall(callCtx, c, hub, pace, func(body any) error {
				data, err := json.Marshal(body)
				if err != nil {
					return err
				}
				return out.send(reply{Number: c.Number, Body: data})
			})
			if err != nil {
				_ = out.send(reply{Number: c.Number, Error: core.MessageOf(err)})
			}
		})
	}
}

func serveCall(ctx context.Context, c call, hub core.Client, pace time.Duration, answer func(body any) error) error {
	switch c.Verb {
	case verbSend:
		action, err := DecodeAction(c.Name, c.Body)
		if err == nil {
			err = hub.Send(ctx, core.Command{ID: c.Command, Action: action, Via: c.Via})
		}
		if err != nil {
			return err
		}
		return answer(nil)
	case verbAsk:
		query, err := decodeNamed(c, core.Queries(), core.Query.QueryName)
		if err != nil {
			return err
		}
		value := query.NewAnswer()
		if err := hub.Ask(ctx, query, value); err != nil {
			return err
		}
		return answer(value)
	case verbWatch:
		snapshots, err := hub.Watch(ctx, core.Audience(c.Name))
		if err != nil {
			return err
		}
		return serveWatch(snapshots, pace, answer)
	default:
		return core.NewMessage("error.unsupported", "Name", c.Verb)
	}
}
