package relay

import (
	"sync"
	"sync/atomic"
	"time"

	"skerry/core/remote/link"
	"skerry/core/remote/relay/routing"
)

// closeTime is how long a connection that is being ended has to take its last frames.
const closeTime = 2 * time.Second

// A member is one connection: a host with its guests, or a guest.
type member struct {
	wire    link.Wire
	id      string
	seat    routing.Seat // the registry's lock guards seat and guests
	guests  map[string]bool
	hosting atomic.Bool
	// queued counts a guest's frames that wait in its host's outbox, so that one guest cannot fill that outbox.
	queued atomic.Int32

	mu      sync.Mutex
	outbox  []queuedFrame
	writing bool
	closed  chan struct{}
}

// A queuedFrame is a frame in a member's outbox.
type queuedFrame struct {
	link.Frame
	from *member // the guest that sent it, or nil
	last bool    // the connection closes after it
}

// send queues a frame for m, and never blocks. It disconnects m if m has stopped reading. It reports
// false if the guest from has more frames waiting than the protocol allows.
func (m *member) send(f link.Frame, from *member) (accepted bool) {
	if from != nil && from.queued.Add(1) > link.MaxInFlight {
		return false
	}
	limit := link.MaxInFlight + 8
	if m.hosting.Load() {
		limit *= routing.MaxGuests
	}
	m.mu.Lock()
	behind := len(m.outbox) >= limit
	if !behind && m.closed == nil {
		m.queue(queuedFrame{Frame: f, from: from})
	}
	m.mu.Unlock()
	if behind {
		m.disconnect(link.Slow)
	}
	return true
}

// disconnect ends the connection after the queued frames and the reason. The channel that it returns closes then.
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

// queue adds a frame to the outbox, and starts a writer if none runs: an idle member has none. The caller holds m.mu.
func (m *member) queue(f queuedFrame) {
	m.outbox = append(m.outbox, f)
	if !m.writing {
		m.writing = true
		go m.write()
	}
}

// write sends the queued frames until the outbox is empty.
func (m *member) write() {
	for {
		m.mu.Lock()
		if len(m.outbox) == 0 {
			m.outbox = nil
			m.writing = false
			m.mu.Unlock()
			return
		}
		next := m.outbox[0]
		m.outbox[0] = queuedFrame{}
		m.outbox = m.outbox[1:]
		m.mu.Unlock()
		if next.from != nil {
			next.from.queued.Add(-1)
		}
		err := m.wire.Write(next.Frame)
		if err != nil || next.last {
			m.wire.Close()
		}
		if next.last {
			close(m.closed)
		}
	}
}
