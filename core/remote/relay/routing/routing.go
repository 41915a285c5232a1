// Package routing decides where a relay's frames go. The relay in a process and the serverless relay share it.
package routing

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"

	"skerry/core/remote/link"
)

// MaxGuests is how many devices one channel takes at once.
const MaxGuests = 32

// A Seat is a connection's place in a channel, which it gets once it has said who it is. The zero Seat is no place.
type Seat struct {
	Channel string
	Host    string // for a guest, the id of its host's connection; empty for a host
}

// A Registry stores the seats, and reaches the connections by their ids.
type Registry interface {
	// Seat returns a connection's seat, or the zero Seat.
	Seat(ctx context.Context, id string) (Seat, error)
	// Host seats a channel's host, and returns the id of the host that it replaces, if any.
	Host(ctx context.Context, id, channel string) (earlier string, err error)
	// Join seats a guest, or fails with [link.Nobody] or [link.Full].
	Join(ctx context.Context, id, channel string) error
	// Leave removes a connection's seat, and returns the seat with the ids of its guests.
	Leave(ctx context.Context, id string) (seat Seat, guests []string, err error)
	// Send sends a frame, or fails with [link.Gone] if the connection has ended.
	Send(ctx context.Context, id string, f link.Frame) error
	// Disconnect tells a connection why it is being ended, and ends it.
	Disconnect(ctx context.Context, id string, why link.Reason)
}

// HashOf returns a token's hash, which is all that a relay keeps of its token.
func HashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// A Router routes the frames of one relay.
type Router struct {
	Registry
	TokenHash string
}

// Receive passes a connection's frame on. After an error, the caller must call [Router.Drop] for that connection.
func (r Router) Receive(ctx context.Context, id string, f link.Frame) error {
	seat, err := r.Seat(ctx, id)
	switch {
	case err != nil:
		return err
	case seat == Seat{}:
		return r.admit(ctx, id, f)
	case f.Kind == link.Ping:
		return r.Send(ctx, id, link.Frame{Kind: link.Ping})
	case f.Kind == link.Close && seat.Host != "":
		return f.Why
	case f.Kind != link.Data && f.Kind != link.Close:
		return link.Malformed
	case seat.Host == "":
		return r.toGuest(ctx, id, f)
	}
	forwarded := link.Frame{Kind: link.Data, Version: f.Version, Guest: id, Number: f.Number, Data: f.Data}
	err = r.Send(ctx, seat.Host, forwarded)
	if errors.Is(err, link.Gone) {
		return errors.Join(err, r.Drop(ctx, seat.Host, link.Gone))
	}
	return err
}

// admit seats a connection according to its first frame, and answers with [link.Ready].
func (r Router) admit(ctx context.Context, id string, f link.Frame) error {
	var err error
	switch f.Kind {
	case link.Guest:
		err = r.Join(ctx, id, f.Channel)
	case link.Host:
		err = r.admitHost(ctx, id, f)
	default:
		err = link.Malformed
	}
	if err != nil {
		return err
	}
	return r.Send(ctx, id, link.Frame{Kind: link.Ready})
}

func (r Router) admitHost(ctx context.Context, id string, f link.Frame) error {
	if subtle.ConstantTimeCompare([]byte(HashOf(f.Token)), []byte(r.TokenHash)) != 1 {
		return link.WrongToken
	}
	earlier, err := r.Host(ctx, id, link.ChannelOf(f.Channel))
	if err != nil || earlier == "" {
		return err
	}
	// The earlier host is the same workstation, whose old connection has not timed out yet.
	return r.Drop(ctx, earlier, link.Replaced)
}

// toGuest passes a host's frame on. It ignores a frame for a connection that is not that host's guest.
func (r Router) toGuest(ctx context.Context, host string, f link.Frame) error {
	seat, err := r.Seat(ctx, f.Guest)
	switch {
	case err != nil || seat.Host != host:
		return err
	case f.Kind == link.Close:
		return r.Drop(ctx, f.Guest, f.Why)
	}
	forwarded := link.Frame{Kind: link.Data, Version: f.Version, Number: f.Number, Data: f.Data}
	if err := r.Send(ctx, f.Guest, forwarded); err != nil {
		return r.Drop(ctx, f.Guest, link.ReasonFor(err)) // the host stays connected
	}
	return nil
}

// Drop ends a connection, and tells its host or its guests. Dropping a connection twice is harmless.
func (r Router) Drop(ctx context.Context, id string, why link.Reason) error {
	r.Disconnect(ctx, id, why)
	seat, guests, err := r.Leave(ctx, id)
	for _, guest := range guests {
		r.Disconnect(ctx, guest, link.Gone)
	}
	if seat.Host != "" {
		_ = r.Send(ctx, seat.Host, link.Frame{Kind: link.Close, Guest: id, Why: why}) // the host may have left too
	}
	return err
}
