package relay

import (
	"context"
	"maps"
	"slices"
	"sync"

	"skerry/core/remote/link"
	"skerry/core/remote/relay/routing"
)

// board is the [routing.Board] of the connections that this process holds.
type board struct {
	mu      sync.Mutex
	members map[string]*member
	hosts   map[string]*member // by channel
	closed  bool
}

func (b *board) add(m *member) (taken bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.closed {
		b.members[m.id] = m
	}
	return !b.closed
}

func (b *board) member(id string) *member {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.members[id]
}

func (b *board) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	for _, m := range b.members {
		go m.wire.Close()
	}
}

func (b *board) Seat(_ context.Context, id string) (seat routing.Seat, _ error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if m := b.members[id]; m != nil {
		seat = m.seat
	}
	return seat, nil
}

func (b *board) Host(_ context.Context, id, channel string) (earlier string, _ error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	m := b.members[id]
	if m == nil {
		return "", link.Gone
	} else if old := b.hosts[channel]; old != nil {
		earlier = old.id
	}
	m.seat, m.guests, b.hosts[channel] = routing.Seat{Channel: channel}, map[string]bool{}, m
	m.hosting.Store(true)
	return earlier, nil
}

func (b *board) Join(_ context.Context, id, channel string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch m, host := b.members[id], b.hosts[channel]; {
	case m == nil || host == nil:
		return link.Nobody
	case len(host.guests) >= routing.MaxGuests:
		return link.Full
	default:
		m.seat = routing.Seat{Channel: channel, Host: host.id}
		host.guests[id] = true
		return nil
	}
}

func (b *board) Leave(_ context.Context, id string) (routing.Seat, []string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	m := b.members[id]
	if m == nil {
		return routing.Seat{}, nil, nil
	}
	delete(b.members, id)
	if host := b.members[m.seat.Host]; host != nil {
		delete(host.guests, id)
	} else if b.hosts[m.seat.Channel] == m {
		delete(b.hosts, m.seat.Channel)
	}
	return m.seat, slices.Collect(maps.Keys(m.guests)), nil
}

func (b *board) Post(_ context.Context, id string, f link.Frame) error {
	m := b.member(id)
	if m == nil {
		return link.Gone
	} else if !m.post(f, b.member(f.Guest)) {
		return link.Slow
	}
	return nil
}

func (b *board) Part(_ context.Context, id string, why link.Reason) {
	if m := b.member(id); m != nil {
		m.part(why)
	}
}
