package relay

import (
	"context"
	"maps"
	"slices"
	"sync"

	"skerry/core/remote/link"
	"skerry/core/remote/relay/routing"
)

// registry is the [routing.Registry] of the connections that this process holds.
type registry struct {
	mu      sync.Mutex
	members map[string]*member
	hosts   map[string]*member // by channel
	closed  bool
}

// add registers a member, unless the registry is closed.
func (r *registry) add(m *member) (added bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.members[m.id] = m
	}
	return !r.closed
}

func (r *registry) member(id string) *member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.members[id]
}

func (r *registry) hasHost(channel string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.hosts[channel] != nil
}

func (r *registry) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	for _, m := range r.members {
		go m.wire.Close()
	}
}

func (r *registry) Seat(_ context.Context, id string) (seat routing.Seat, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m := r.members[id]; m != nil {
		seat = m.seat
	}
	return seat, nil
}

func (r *registry) Host(_ context.Context, id, channel string) (earlier string, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := r.members[id]
	if m == nil {
		return "", link.Gone
	}
	if old := r.hosts[channel]; old != nil {
		earlier = old.id
	}
	m.seat = routing.Seat{Channel: channel}
	m.guests = map[string]bool{}
	r.hosts[channel] = m
	m.hosting.Store(true)
	return earlier, nil
}

func (r *registry) Join(_ context.Context, id, channel string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := r.members[id]
	host := r.hosts[channel]
	if m == nil || host == nil {
		return link.Nobody
	}
	if len(host.guests) >= routing.MaxGuests {
		return link.Full
	}
	m.seat = routing.Seat{Channel: channel, Host: host.id}
	host.guests[id] = true
	return nil
}

func (r *registry) Leave(_ context.Context, id string) (routing.Seat, []string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	m := r.members[id]
	if m == nil {
		return routing.Seat{}, nil, nil
	}
	delete(r.members, id)
	if host := r.members[m.seat.Host]; host != nil {
		delete(host.guests, id)
	} else if r.hosts[m.seat.Channel] == m {
		delete(r.hosts, m.seat.Channel)
	}
	return m.seat, slices.Collect(maps.Keys(m.guests)), nil
}

func (r *registry) Send(_ context.Context, id string, f link.Frame) error {
	m := r.member(id)
	if m == nil {
		return link.Gone
	}
	if !m.send(f, r.member(f.Guest)) {
		return link.Slow
	}
	return nil
}

func (r *registry) Disconnect(_ context.Context, id string, why link.Reason) {
	if m := r.member(id); m != nil {
		m.disconnect(why)
	}
}
