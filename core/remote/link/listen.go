package link

import (
	"context"
	"sync"
	"time"
)

// A Listener is a workstation's channel at a relay.
type Listener struct {
	Address, Token string
	ChannelSecret  string // the channel's secret
	// Local says that the relay is on this machine, and must not be dialled through a proxy.
	Local bool
}

// Listen calls ready once devices can connect, and then serve for each device, until ctx ends or the
// relay is lost. A pipe ends when its call of serve returns.
func (l Listener) Listen(ctx context.Context, ready func(), serve func(*Pipe)) error {
	wire, err := openWire(ctx, l.Address, Frame{Kind: Host, Channel: l.ChannelSecret, Token: l.Token}, l.Local)
	if err != nil {
		return err
	}
	guests := &guestPipes{wire: wire, serve: serve, pipes: map[string]*Pipe{}}
	defer guests.serving.Wait()
	defer wire.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	guests.serving.Go(func() { ping(ctx, wire) })
	ready()
	for {
		readCtx, cancelRead := context.WithTimeout(ctx, 2*PingEvery)
		f, err := wire.Read(readCtx)
		cancelRead()
		switch {
		case err != nil:
			return err
		case f.Guest != "":
			if pipe := guests.pipeFor(ctx, f); pipe != nil {
				pipe.take(f)
			}
		case f.Kind == Close:
			return f.Why
		}
	}
}

// guestPipes holds the pipes of the devices that share a workstation's wire.
type guestPipes struct {
	wire    Wire
	serve   func(*Pipe)
	serving sync.WaitGroup

	mu    sync.Mutex
	pipes map[string]*Pipe // by the relay's id for the guest
}

// pipeFor returns the pipe of the guest that sent f, or nil. A guest's first data frame opens its
// pipe, if there is room for another guest.
func (g *guestPipes) pipeFor(ctx context.Context, f Frame) *Pipe {
	g.mu.Lock()
	defer g.mu.Unlock()
	guest := f.Guest
	if pipe := g.pipes[guest]; pipe != nil {
		return pipe
	}
	isFirst := f.Kind == Data && f.Number == 0
	if !isFirst || len(g.pipes) >= maxGuests {
		return nil
	}
	pipe := newPipe(ctx, func(out Frame) error {
		out.Guest = guest
		return g.wire.Write(out)
	})
	g.pipes[guest] = pipe
	g.serving.Go(func() { g.serveGuest(guest, pipe) })
	return pipe
}

func (g *guestPipes) serveGuest(guest string, pipe *Pipe) {
	g.serve(pipe)
	pipe.end(Gone)
	_ = pipe.write(Frame{Kind: Close, Why: ReasonFor(context.Cause(pipe.ctx))})
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.pipes, guest)
}

func ping(ctx context.Context, wire Wire) {
	beat := time.NewTicker(PingEvery)
	defer beat.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-beat.C:
			_ = wire.Write(Frame{Kind: Ping}) // Listen's read reports a broken wire
		}
	}
}
