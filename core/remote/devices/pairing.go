package devices

import (
	"bytes"
	"cmp"
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/core/remote/pairings"
	"skerry/platform/files"
	"skerry/platform/secret"
)

const (
	validFor = 5 * time.Minute
	// explainFor is how long a code is still answered after validFor, to say that it has been used or has expired.
	explainFor     = 5 * time.Minute
	openingTime    = 15 * time.Second
	maxInvitations = 16
	maxDevices     = 64
	defaultListen  = "127.0.0.1:7717"
)

// An invitation is a code with which one device can pair.
type invitation struct {
	code    link.Code
	expires time.Time
	usedBy  []byte // the key of the device that has paired; guarded by Devices.mu
}

func (d *Devices) invite(ctx context.Context, q core.Invite) (core.Invitation, error) {
	mayChange, _ := core.Ask(ctx, d.Hub, core.MayChange{})
	if !mayChange || core.CallerOf(ctx).LocalOnly {
		return core.Invitation{}, core.ErrFromAgent
	}
	// A file that could not be read at the start may have been mended since, and must not be overwritten.
	if err := d.Load(); err != nil {
		return core.Invitation{}, err
	}
	d.Hub.SetProblem(core.Problem{Topic: "devices"})
	key, err := d.Pairings.Key()
	if err != nil {
		return core.Invitation{}, err
	}
	if !d.addInvitation() {
		return core.Invitation{}, core.NewMessage("devices.tooMany")
	}
	lifetime, end := context.WithTimeout(d.Lifetime, validFor+explainFor)
	context.AfterFunc(lifetime, d.removeInvitation)
	ctx, cancel := context.WithTimeout(ctx, openingTime)
	defer cancel()
	r, notes, err := d.openRouteFor(ctx, q)
	if err != nil {
		end()
		return core.Invitation{Notes: notes}, err
	}
	context.AfterFunc(r.ctx, end) // an invitation lasts no longer than its route
	i := &invitation{code: link.NewCode(), expires: time.Now().Add(validFor).Round(0)}
	opened := d.serveInvitation(lifetime, r, key, i)
	select {
	case err = <-opened:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		end()
	}
	return core.Invitation{
		Link:    i.code.Link(r.Address),
		Address: r.Address,
		Code:    i.code.Grouped(),
		Expires: i.expires,
		Notes:   append(notes, d.cautions(r)...),
	}, err
}

// addInvitation counts a new invitation. It reports false if there are too many invitations or devices.
func (d *Devices) addInvitation() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.invitations >= maxInvitations || len(d.paired) >= maxDevices {
		return false
	}
	d.invitations++
	return true
}

// removeInvitation notes that an invitation has ended, which may leave the routes unneeded.
func (d *Devices) removeInvitation() {
	d.mu.Lock()
	d.invitations--
	d.mu.Unlock()
	d.UpdateRoutes()
}

// openRouteFor sets up the route that an invitation asks for, and waits until it is up. The notes are for the user.
func (d *Devices) openRouteFor(ctx context.Context, q core.Invite) (r *route, notes []*core.Message, err error) {
	settings := d.Hub.Latest().Settings
	relay := cmp.Or(q.Relay, settings.Relay)
	way := core.Relayed
	if q.Direct || q.Listen != "" || relay == "" {
		way = core.Direct
		err = d.useDirect(ctx, q.Listen, settings)
	} else {
		notes, err = d.useRelay(ctx, relay, strings.TrimSpace(q.Token))
	}
	if err != nil {
		return nil, notes, err
	}
	r, err = d.whenUp(ctx, way)
	return r, notes, err
}

// serveInvitation listens on the code's own channel until ctx ends. The Go channel that it returns
// gives nil once a device could use the code, or else the reason why none can.
func (d *Devices) serveInvitation(ctx context.Context, r *route, key link.Key, i *invitation) <-chan error {
	opened := make(chan error, 1)
	report := func(err error) { core.SendLatest(opened, err) }
	listen := func() error {
		listener := d.listener(r, i.code.ChannelSecret())
		return listener.Listen(ctx, func() { report(nil) }, func(pipe *link.Pipe) { d.pair(r, key, i, pipe) })
	}
	d.working.Go(func() { keepTrying(ctx, listen, report) })
	return opened
}

// cautions returns what the user should know before pairing over a route.
func (d *Devices) cautions(r *route) (notes []*core.Message) {
	if r.Kind == core.Direct && r.local() {
		notes = append(notes, core.NewMessage("devices.loopback", "Address", r.listen))
	}
	if files.Exists(d.Pairings.KeyFile()) {
		notes = append(notes, core.NewMessage("devices.keyInFile", "File", d.Pairings.KeyFile()))
	}
	return notes
}

// useDirect puts the address for the direct route in the settings, if that address is free. Without an
// address it keeps the one that is set, or else takes the default or any free port.
func (d *Devices) useDirect(ctx context.Context, listen string, settings core.Settings) error {
	if settings.DirectListen != "" && (listen == "" || listen == settings.DirectListen) {
		return nil
	}
	address := cmp.Or(listen, defaultListen)
	if _, err := netip.ParseAddrPort(address); err != nil {
		return core.NewMessage("config.wantListen", "Key", listen)
	}
	port, err := net.Listen("tcp", address)
	if err != nil && listen == "" {
		port, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return core.NewMessage("devices.cannotListen", "Address", listen, "Cause", err)
	}
	_ = port.Close()
	return core.Do(ctx, d.Hub, core.SetSetting{Key: "direct_listen", Value: port.Addr().String()})
}

// useRelay tries a relay, and puts it in the settings only if it accepts the token.
func (d *Devices) useRelay(ctx context.Context, address, token string) (notes []*core.Message, err error) {
	address, err = link.Address(address)
	if err != nil {
		return nil, err
	}
	known := d.tokenFor(address)
	token = cmp.Or(token, known)
	if err := tryRelay(ctx, address, token); err != nil {
		return nil, err
	}
	if token != known {
		if err := secret.Set(TokenAccount(address), token); err != nil {
			notes = append(notes, core.NewMessage("devices.tokenNotKept", "Variable", TokenVariable))
		}
	}
	d.mu.Lock()
	d.tokens[address] = token
	if r := d.routes[core.Relayed]; r != nil && r.State == core.LinkDown {
		d.replaceRoute(core.Relayed, nil, false) // the next UpdateRoutes then tries again at once
	}
	d.mu.Unlock()
	return notes, core.Do(ctx, d.Hub, core.SetSetting{Key: "relay", Value: address})
}

// tryRelay hosts a random channel for an instant, to find out whether a relay accepts a token.
func tryRelay(ctx context.Context, address, token string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	accepted := false
	ready := func() {
		accepted = true
		cancel()
	}
	listener := link.Listener{Address: address, Token: token, ChannelSecret: core.NewID()}
	err := listener.Listen(ctx, ready, func(*link.Pipe) {})
	if accepted {
		return nil
	}
	return err
}

// whenUp waits until a route is up, or returns why it is down.
func (d *Devices) whenUp(ctx context.Context, way core.RouteKind) (*route, error) {
	d.UpdateRoutes()
	snapshots, err := d.Hub.Watch(ctx, core.Program)
	if err != nil {
		return nil, err
	}
	for range snapshots {
		d.mu.Lock()
		r := d.routes[way]
		state := core.Link{}
		if r != nil {
			state = r.Link
		}
		d.mu.Unlock()
		if state.State == core.LinkUp {
			return r, nil
		}
		if state.State == core.LinkDown {
			return nil, state.Error
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return nil, core.ErrNotRunning
}

// pair serves a connection that knows an invitation's code. The device then dials again, with its key.
func (d *Devices) pair(r *route, key link.Key, i *invitation, pipe *link.Pipe) {
	channel, peer, hello, err := link.Accept(pipe, key, i.code)
	if err != nil {
		return
	}
	if bytes.Equal(peer, key.Public) {
		err = core.NewMessage("link.self")
	} else {
		err = d.admit(i, peer, hello.Name, time.Now())
	}
	if err != nil {
		channel.Refuse(core.MessageOf(err))
	} else if channel.Welcome(d.welcome(r, key)) == nil {
		d.UpdateRoutes()
		channel.Linger()
	}
}

// admit pairs a device. The device that has used the code may use it again while it is paired, because
// it may have missed its welcome.
func (d *Devices) admit(i *invitation, key []byte, name string, now time.Time) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	same := func(p pairings.Device) bool { return bytes.Equal(p.Key, key) }
	isRetry := bytes.Equal(i.usedBy, key) && slices.ContainsFunc(d.paired, same)
	switch {
	case i.usedBy != nil && !isRetry:
		return core.NewMessage("link.used")
	case now.After(i.expires):
		return core.NewMessage("link.expired")
	case i.usedBy != nil:
		return nil
	}
	device := pairings.Device{
		Key:      key,
		Name:     d.freeName(name, key),
		Terminal: core.TerminalDirect,
		PairedAt: now,
		SeenAt:   now,
	}
	others := slices.DeleteFunc(slices.Clone(d.paired), same)
	if err := d.store(append(others, device)); err != nil {
		return err
	}
	i.usedBy = key
	return nil
}
