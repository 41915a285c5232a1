// Package routing decides where a relay's frames go, wherever it keeps its connections.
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

// A Seat is a connection that has said who it is. The zero Seat is none.
type Seat struct {
	Channel string
	Host    string // a guest's host's connection
}

// A Registry holds the seats, and reaches the connections by their ids.
type Registry interface {
	Seat(ctx context.Context, id string) (Seat, error)
	// Host seats a channel's host, and gives the one before it, if any.
	Host(ctx context.Context, id, channel string) (earlier string, err error)
	// Join seats a guest, or fails with [link.Nobody] or [link.Full].
	Join(ctx context.Context, id, channel string) error
	// Leave takes a seat away, and gives it with its guests.
	Leave(ctx context.Context, id string) (seat Seat, guests []string, err error)
	// Post fails with [link.Gone] if that connection is over.
	Send(ctx context.Context, id string, f link.Frame) error
	// Part tells a connection why, and ends it.
	Disconnect(ctx context.Context, id string, why link.Reason)
}

// HashOf gives all that a relay keeps of its token.
func HashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// A Router serves one relay.
type Router struct {
	Registry
	TokenHash string
}

// Receive passes a connection's frame on. After an error, the caller has to [Router.Drop] it.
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
	err = r.Send(
		ctx,
		seat.Host,
		link.Frame{Kind: link.Data, Version: f.Version, Guest: id, Number: f.Number, Data: f.Data},
	)
	if errors.Is(err, link.Gone) {
		return errors.Join(err, r.Drop(ctx, seat.Host, link.Gone))
	}
	return err
}

func (r Router) admit(ctx context.Context, id string, f link.Frame) (err error) {
	var earlier string
	switch {
	case f.Kind == link.Guest:
		err = r.Join(ctx, id, f.Channel)
	case f.Kind != link.Host:
		err = link.Malformed
	case subtle.ConstantTimeCompare([]byte(HashOf(f.Token)), []byte(r.TokenHash)) != 1:
		err = link.WrongToken
	default:
		earlier, err = r.Host(ctx, id, link.ChannelOf(f.Channel))
	}
	if err == nil && earlier != "" { // the same workstation, whose old connection has not timed out yet
		err = r.Drop(ctx, earlier, link.Replaced)
	}
	if err != nil {
		return err
	}
	return r.Send(ctx, id, link.Frame{Kind: link.Ready})
}

func (r Router) toGuest(ctx context.Context, host string, f link.Frame) error {
	seat, err := r.Seat(ctx, f.Guest)
	switch {
	case err != nil || seat.Host != host:
		return err
	case f.Kind == link.Close:
		return r.Drop(ctx, f.Guest, f.Why)
	}
	if err := r.Send(
		ctx,
		f.Guest,
		link.Frame{Kind: link.Data, Version: f.Version, Number: f.Number, Data: f.Data},
	); err != nil {
		return r.Drop(ctx, f.Guest, link.ReasonFor(err)) // its host goes on
	}
	return nil
}

// Drop ends a connection, and tells those that it spoke to. Doing so twice is harmless.
func (r Router) Drop(ctx context.Context, id string, why link.Reason) error {
	r.Disconnect(ctx, id, why)
	seat, guests, err := r.Leave(ctx, id)
	for _, guest := range guests {
		r.Disconnect(ctx, guest, link.Gone)
	}
	if seat.Host != "" {
		_ = r.Send(ctx, seat.Host, link.Frame{Kind: link.Close, Guest: id, Why: why}) // or that has left too
	}
	return err
}
