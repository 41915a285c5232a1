package fleet

import (
	"context"
	"io"
	"sync"
	"time"

	"skerry/core"
)

// Open implements [core.Client].
func (f *Fleet) Open(ctx context.Context, session string, size core.Size) (core.Stream, error) {
	if core.CallerOf(ctx).LocalOnly {
		return f.Local.Open(ctx, session, size)
	}
	id, _ := core.SessionOfTerminal(session)
	m, err := f.owner(ctx, core.FindSession{Session: id})
	if err != nil {
		return nil, err
	}
	if m == nil {
		return f.Local.Open(ctx, session, size)
	}
	if err := f.mayChange(ctx); err != nil {
		return nil, err
	}
	t := &terminal{machine: m, session: session, size: size}
	t.ctx, t.cancel = context.WithCancel(f.ctx)
	context.AfterFunc(t.ctx, func() { m.countTerminals(-1) })
	if m.countTerminals(1) > maxTerminals {
		err = core.NewMessage("fleet.tooManyTerminals", "Name", m.name, "Limit", maxTerminals)
	} else {
		err = t.open(ctx)
	}
	if err != nil {
		t.cancel()
		return nil, err
	}
	return t, nil
}

// maxTerminals is the most terminals on one link. It leaves streams for the link's calls, snapshots and probe.
const maxTerminals = 12

// countTerminals changes the number of the machine's open terminals, and returns the new number.
func (m *machine) countTerminals(by int) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.terminals += by
	return m.terminals
}

// A terminal is the stream of a terminal on another machine, and opens again when its link is renewed.
// Keys that are typed meanwhile are dropped, because the screen may have changed.
type terminal struct {
	machine *machine
	session string
	ctx     context.Context
	cancel  context.CancelFunc

	mu     sync.Mutex
	size   core.Size
	stream core.Stream
	gone   <-chan struct{}
}

func (t *terminal) open(ctx context.Context) error {
	return t.machine.call(ctx, false, func(c *connection) error {
		t.mu.Lock()
		size := t.size
		t.mu.Unlock()
		stream, err := c.Open(ctx, t.session, size)
		if err != nil {
			return err
		}
		context.AfterFunc(t.ctx, func() { _ = stream.Close() })
		t.mu.Lock()
		defer t.mu.Unlock()
		t.stream = stream
		t.gone = c.gone
		return nil
	})
}

func (t *terminal) current() (core.Stream, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stream, t.gone
}

func (t *terminal) Read(into []byte) (int, error) {
	for {
		stream, gone := t.current()
		if n, err := stream.Read(into); n > 0 || err == nil {
			return n, nil
		}
		select {
		case <-gone:
			if t.open(t.ctx) == nil {
				continue
			}
		case <-time.After(time.Second): // the link is still up, so the terminal itself has ended
		case <-t.ctx.Done():
		}
		return 0, io.EOF
	}
}

func (t *terminal) Write(keys []byte) (int, error) {
	stream, _ := t.current()
	_, _ = stream.Write(keys)
	return len(keys), t.ctx.Err()
}

func (t *terminal) Resize(size core.Size) error {
	t.mu.Lock()
	t.size.Columns = size.Columns
	t.size.Rows = size.Rows
	t.mu.Unlock()
	stream, _ := t.current()
	_ = stream.Resize(size) // if this fails, the terminal opens again at the new size
	return t.ctx.Err()
}

func (t *terminal) Close() error {
	t.cancel()
	return nil
}
