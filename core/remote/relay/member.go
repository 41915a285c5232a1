package relay

import (
	"sync"
	"sync/atomic"
	"time"

	"skerry/core/remote/link"
	"skerry/core/remote/relay/routing"
)

const closeTime = 2 * time.Second

// A member is one connection: a host with its guests, or a guest.
type member struct {
	wire    link.Wire
	id      string
	seat    routing.Seat // under the registry's lock, as are its guests
	guests  map[string]bool
	hosting atomic.Bool
	// queued counts a guest's frames that wait for its host, so that one guest cannot fill that one's outbox.
	queued atomic.Int32

	mu      sync.Mutex
	outbox  []queuedFrame
	writing bool
	closed  chan struct{}
}

type queuedFrame struct {
	link.Frame
	from *member
	last bool
}

// send never blocks. A member that does not read is dropped, and a guest that sends more than the protocol lets it is refused.
func (m *member) send(f link.Frame, from *member) (taken bool) {
	if from != nil && from.queued.Add(1) > link.MaxInFlight {
		return false
	}
	most := link.MaxInFlight + 8
	if m.hosting.Load() {
		most *= routing.MaxGuests
	}
	m.mu.Lock()
	behind := len(m.outbox) >= most
	if !behind && m.closed == nil {
		m.queue(queuedFrame{Frame: f, from: from})
	}
	m.mu.Unlock()
	if behind {
		m.disconnect(link.Slow)
	}
	return true
}

// disconnect ends the connection, after what waits and the reason.
func (m *member) disconnect(why link.Reason) <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed == nil {
		m.closed = make(chan struct{})
		m.queue(queuedFrame{Frame: link.Frame{Kind: link.Close, Why: why}, last: true})
		time.AfterFunc(closeTime, m.wire.Close)
	}
	return m.closed
}

// queue needs the lock. An idle member has no goroutine for writing.
func (m *member) queue(l queuedFrame) {
	m.outbox = append(m.outbox, l)
	if !m.writing {
		m.writing = true
		go m.write()
	}
}

func (m *member) write() {
	for {
		m.mu.Lock()
		if len(m.outbox) == 0 {
			m.outbox = nil
			m.writing = false
			m.mu.Unlock()
			return
		}
		l := m.outbox[0]
		m.outbox[0], m.outbox = queuedFrame{}, m.outbox[1:]
		m.mu.Unlock()
		if l.from != nil {
			l.from.queued.Add(-1)
		}
		if m.wire.Write(l.Frame) != nil || l.last {
			m.wire.Close()
		}
		if l.last {
			close(m.closed)
		}
	}
}
