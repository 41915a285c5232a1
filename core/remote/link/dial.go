package link

import (
	"bytes"
	"context"
	"math/rand/v2"
	"time"
)

// Path is where an address has its WebSocket.
const Path = "/link"

const (
	dialTime      = 10 * time.Second
	shortDialTime = 2 * time.Second
	writeTime     = 30 * time.Second
	// PingEvery keeps a connection from looking idle to anything on the way.
	PingEvery = 45 * time.Second
	// renewAfter is well within the two hours that a serverless relay keeps a connection.
	renewAfter = 90 * time.Minute
	maxGuests  = 64
)

// openWire connects to a relay, and returns once that has accepted the first frame.
func openWire(ctx context.Context, address string, first Frame, local bool) (Wire, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTime)
	defer cancel()
	wire, err := dialWire(ctx, address, local)
	first.Version = Version
	if err != nil {
		return wire, err
	}
	_ = wire.Write(first) // the read tells
	answer, err := wire.Read(ctx)
	if err == nil && answer.Kind != Ready {
		err = answer.Why
	}
	if err != nil {
		wire.Close()
	}
	return wire, err
}

// A Caller is a device that is about to connect.
type Caller struct {
	Key Key
	Hello
	// Host is the workstation's public key. Before the two are paired, there is Code.
	Host []byte
	Code Code
	// HasFallback says that there is another route to try.
	HasFallback bool
}

// Dial connects to a workstation, and gives its public key. The channel lasts until ctx ends, and at most an hour and a half.
func (c Caller) Dial(ctx context.Context, route Route) (_ *Channel, host []byte, _ Welcome, _ error) {
	opening, cancel := context.WithTimeout(ctx, map[bool]time.Duration{true: shortDialTime, false: dialTime}[c.HasFallback])
	defer cancel()
	wire, err := openWire(opening, route.Address, Frame{Kind: Guest, Channel: route.Channel}, false)
	if err != nil {
		return nil, nil, Welcome{}, err
	}
	pipe := newPipe(ctx, wire.Write)
	renewal := time.AfterFunc(renewAfter, func() { pipe.end(Gone) })
	context.AfterFunc(pipe.ctx, func() {
		renewal.Stop()
		if why := ReasonFor(context.Cause(pipe.ctx)); why != Gone {
			_ = wire.Write(Frame{Kind: Close, Why: why}) // for the workstation's list
		}
		wire.Close()
	})
	go func() {
		for pipe.ctx.Err() == nil {
			if f, err := wire.Read(context.Background()); err != nil {
				pipe.end(err)
			} else {
				pipe.take(f)
			}
		}
	}()
	channel, host, err := handshake(
		pipe,
		c.Key,
		c.Code,
		true,
		&c.Hello,
		func(peer []byte) bool { return c.Code != "" || bytes.Equal(peer, c.Host) },
	)
	if err != nil {
		return nil, nil, Welcome{}, err
	}
	welcome, err := channel.awaitWelcome()
	if err != nil {
		pipe.end(err)
	}
	return channel, host, welcome, err
}

// Backoff gives the waits between tries, which grow to half a minute. The zero Backoff is ready to use.
type Backoff struct{ last time.Duration }

// Next gives the next wait. After a connection that has lasted, they start again.
func (b *Backoff) Next(lasted time.Duration) time.Duration {
	if lasted > 10*time.Second {
		b.last = 0
	}
	b.last = min(max(2*b.last, 200*time.Millisecond), 30*time.Second)
	return b.last/2 + rand.N(b.last/2)
}
