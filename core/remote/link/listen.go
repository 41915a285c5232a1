package link

import (
	"context"
	"sync"
	"time"
)

// A Listener is a workstation's place at a relay.
type Listener struct {
	Address, Token string
	Owning         string // the channel's secret
	// Local says that it is this machine's own, which no proxy is to hear of.
	Local bool
}

// Listen calls ready once devices can come, and then serve for each, until ctx ends or the relay is lost. A pipe ends when its serve returns.
func (l Listener) Listen(ctx context.Context, ready func(), serve func(*Pipe)) error {
	wire, err := openWire(ctx, l.Address, Frame{Kind: Host, Channel: l.Owning, Token: l.Token}, l.Local)
	if err != nil {
		return err
	}
	var serving sync.WaitGroup
	defer serving.Wait()
	defer wire.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	serving.Go(func() { ping(ctx, wire) })
	ready()
	var mu sync.Mutex
	guests := map[string]*Pipe{}
	for {
		silence, heard := context.WithTimeout(ctx, 2*PingEvery)
		f, err := wire.Read(silence)
		heard()
		if err != nil {
			return err
		} else if f.Guest == "" && f.Kind == Close {
			return f.Why
		} else if f.Guest == "" {
			continue
		}
		mu.Lock()
		pipe := guests[f.Guest]
		if pipe == nil && f.Kind == Data && f.Number == 0 && len(guests) < maxGuests {
			pipe = newPipe(ctx, func(out Frame) error {
				out.Guest = f.Guest
				return wire.Write(out)
			})
			guests[f.Guest] = pipe
			serving.Go(func() {
				serve(pipe)
				pipe.end(Gone)
				_ = pipe.write(Frame{Kind: Close, Why: ReasonFor(context.Cause(pipe.ctx))})
				mu.Lock()
				defer mu.Unlock()
				delete(guests, f.Guest)
			})
		}
		mu.Unlock()
		if pipe != nil {
			pipe.take(f)
		}
	}
}

func ping(ctx context.Context, wire Wire) {
	beat := time.NewTicker(PingEvery)
	defer beat.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-beat.C:
			_ = wire.Write(Frame{Kind: Ping}) // the read tells
		}
	}
}
