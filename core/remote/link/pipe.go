package link

import (
	"context"
	"sync"
	"time"
)

// gapTime is how long a pipe waits for a frame that later frames have overtaken.
const gapTime = 10 * time.Second

// A Pipe carries the numbered frames between one device and a workstation, and puts them back in order.
type Pipe struct {
	write func(Frame) error
	// ctx ends with the pipe, and its cause says why.
	ctx context.Context
	end context.CancelCauseFunc

	arrived chan struct{}
	sent    uint64 // needs no lock, because only one goroutine sends at a time

	mu   sync.Mutex
	next uint64            // the number of the frame that receive returns next
	held map[uint64][]byte // the data that has arrived, by frame number
}

func newPipe(ctx context.Context, write func(Frame) error) *Pipe {
	p := &Pipe{write: write, arrived: make(chan struct{}, 1), held: map[uint64][]byte{}}
	p.ctx, p.end = context.WithCancelCause(ctx)
	return p
}

// take holds an incoming frame until its turn. It never blocks, because its caller serves other devices too.
func (p *Pipe) take(f Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, duplicate := p.held[f.Number]
	switch {
	case f.Kind == Close:
		p.end(f.Why)
	case f.Kind != Data:
		p.end(Malformed)
	case duplicate || f.Number < p.next:
		p.end(Replayed)
	case f.Number-p.next >= MaxInFlight:
		p.end(Missing)
	default:
		p.held[f.Number] = f.Data
		select {
		case p.arrived <- struct{}{}:
		default:
		}
	}
}

// receive returns the next frame's data. Frames that arrived before the pipe ended are still returned.
func (p *Pipe) receive() ([]byte, error) {
	var gap <-chan time.Time
	for {
		ended := context.Cause(p.ctx)
		p.mu.Lock()
		data, here := p.held[p.next]
		if here {
			delete(p.held, p.next)
			p.next++
		} else if gap == nil && len(p.held) > 0 {
			gap = time.After(gapTime)
		}
		p.mu.Unlock()
		if here {
			return data, nil
		}
		if ended != nil {
			return nil, ended
		}
		select {
		case <-p.arrived:
		case <-p.ctx.Done():
		case <-gap:
			p.end(Missing)
		}
	}
}

func (p *Pipe) send(data []byte) error {
	f := Frame{Kind: Data, Number: p.sent, Data: data}
	p.sent++
	if f.Number == 0 {
		f.Version = Version
	}
	if err := p.write(f); err != nil {
		p.end(err)
	}
	return context.Cause(p.ctx)
}
