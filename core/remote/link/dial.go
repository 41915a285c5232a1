package link

import (
	"bytes"
	"context"
	"math/rand/v2"
	"time"
)

// Path is the path of the WebSocket under an address.
const Path = "/link"

// ChannelParameter is where a web page from another origin names its channel, in the WebSocket's address.
const ChannelParameter = "channel"

const (
	dialTime      = 10 * time.Second
	shortDialTime = 2 * time.Second
	writeTime     = 30 * time.Second
	// PingEvery is how often a workstation pings, so that its connection looks idle to nothing on the way.
	PingEvery = 45 * time.Second
	// renewAfter is when a device dials again. It is well within the two hours that a serverless relay keeps a connection.
	renewAfter = 90 * time.Minute
	maxGuests  = 64
)

// openWire connects to a relay, and returns once the relay has accepted the first frame.
func openWire(ctx context.Context, address string, first Frame, local bool) (Wire, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTime)
	defer cancel()
	wire, err := dialWire(ctx, address, first, local)
	if err != nil {
		return wire, err
	}
	first.Version = Version
	_ = wire.Write(first) // the read below reports a broken wire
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
	// Host is the workstation's public key. A device that is not yet paired sets Code instead.
	Host []byte
	Code Code
	// HasFallback says that there is another route to try, so Dial gives up sooner.
	HasFallback bool
}

// Dial connects to a workstation, and returns its public key. The channel lasts until ctx ends, and at
// most an hour and a half.
func (c Caller) Dial(ctx context.Context, route Route) (_ *Channel, host []byte, _ Welcome, _ error) {
	timeout := dialTime
	if c.HasFallback {
		timeout = shortDialTime
	}
	opening, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	wire, err := openWire(opening, route.Address, Frame{Kind: Guest, Channel: route.Channel}, false)
	if err != nil {
		return nil, nil, Welcome{}, err
	}
	pipe := pipeOver(ctx, wire)
	channel, host, err := initiate(pipe, c.Key, c.Code, c.Hello, c.trusts)
	if err != nil {
		return nil, nil, Welcome{}, err
	}
	welcome, err := channel.awaitWelcome()
	if err != nil {
		pipe.end(err)
	}
	return channel, host, welcome, err
}

// trusts reports whether a key is the workstation's. During pairing, the handshake has proved that the
// other end knows the code, so any key will do.
func (c Caller) trusts(host []byte) bool { return c.Code != "" || bytes.Equal(host, c.Host) }

// pipeOver returns a pipe that has a device's wire to itself, and closes the wire when it ends.
func pipeOver(ctx context.Context, wire Wire) *Pipe {
	pipe := newPipe(ctx, wire.Write)
	renewal := time.AfterFunc(renewAfter, func() { pipe.end(Gone) })
	context.AfterFunc(pipe.ctx, func() {
		renewal.Stop()
		if why := ReasonFor(context.Cause(pipe.ctx)); why != Gone {
			_ = wire.Write(Frame{Kind: Close, Why: why}) // the workstation shows the reason in its list of devices
		}
		wire.Close()
	})
	go func() {
		for pipe.ctx.Err() == nil {
			f, err := wire.Read(context.Background())
			if err != nil {
				pipe.end(err)
				return
			}
			pipe.take(f)
		}
	}()
	return pipe
}

// A Backoff computes the waits between tries, which grow to half a minute. The zero Backoff is ready to use.
type Backoff struct{ last time.Duration }

// Next returns the next wait, given how long the last connection lasted. After a lasting connection,
// the waits start short again.
func (b *Backoff) Next(lasted time.Duration) time.Duration {
	if lasted > 10*time.Second {
		b.last = 0
	}
	b.last = min(max(2*b.last, 200*time.Millisecond), 30*time.Second)
	return b.last/2 + rand.N(b.last/2)
}
