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
	// A code is answered for this much longer, to say that it is used or has expired.
	explainFor     = 5 * time.Minute
	openingTime    = 15 * time.Second
	maxInvitations = 16
	maxDevices     = 64
	defaultListen  = "127.0.0.1:7717"
)

type invitation struct {
	code    link.Code
	expires time.Time
	usedBy  []byte // under the lock
}

func (d *Devices) invite(ctx context.Context, q core.Invite) (core.Invitation, error) {
	if may, _ := core.Ask(ctx, d.Hub, core.MayChange{}); !may || core.CallerOf(ctx).LocalOnly {
		return core.Invitation{}, core.ErrFromAgent
	}
	if err := d.Load(); err != nil { // a file that has been mended since the start must not be overwritten
		return core.Invitation{}, err
	}
	d.Hub.SetProblem(core.Problem{Topic: "devices"})
	key, err := d.Pairings.Key()
	if err != nil {
		return core.Invitation{}, err
	}
	if !d.countInvitation(1) {
		return core.Invitation{}, core.NewMessage("devices.tooMany")
	}
	lasting, end := context.WithTimeout(d.Lifetime, validFor+explainFor)
	context.AfterFunc(lasting, func() { d.countInvitation(-1) })
	made, err := d.offer(ctx, lasting, end, key, q)
	if err != nil {
		end()
	}
	return made, err
}

func (d *Devices) countInvitation(by int) (allowed bool) {
	d.mu.Lock()
	allowed = by < 0 || d.invitations < maxInvitations && len(d.paired) < maxDevices
	if allowed {
		d.invitations += by
	}
	d.mu.Unlock()
	if by < 0 {
		d.Settle()
	}
	return allowed
}

// offer returns once a device could use the invitation. That lasts no longer than its route.
func (d *Devices) offer(
	ctx, lasting context.Context,
	end func(),
	key link.Key,
	q core.Invite,
) (made core.Invitation, err error) {
	ctx, cancel := context.WithTimeout(ctx, openingTime)
	defer cancel()
	way := core.Relayed
	settings := d.Hub.Latest().Settings
	if q.Direct || q.Listen != "" || q.Relay+settings.Relay == "" {
		way, err = core.Direct, d.useDirect(ctx, q.Listen, settings)
	} else {
		made.Notes, err = d.useRelay(ctx, cmp.Or(q.Relay, settings.Relay), strings.TrimSpace(q.Token))
	}
	if err != nil {
		return made, err
	}
	r, err := d.whenUp(ctx, way)
	if err != nil {
		return made, err
	}
	context.AfterFunc(r.ctx, end)
	i := &invitation{code: link.NewCode(), expires: time.Now().Add(validFor).Round(0)}
	opened := make(chan error, 1)
	tell := func(err error) { core.SendLatest(opened, err) }
	d.working.Go(func() {
		keepTrying(lasting, func() error {
			return d.listener(r, i.code.ChannelSecret()).
				Listen(lasting, func() { tell(nil) }, func(pipe *link.Pipe) { d.pair(r, key, i, pipe) })
		}, tell)
	})
	select {
	case err = <-opened:
	case <-ctx.Done():
		err = ctx.Err()
	}
	made.Link, made.Address, made.Code, made.Expires = i.code.Link(r.Address), r.Address, i.code.Grouped(), i.expires
	if way == core.Direct && r.local() {
		made.Notes = append(made.Notes, core.NewMessage("devices.loopback", "Address", r.listen))
	}
	if files.Exists(d.Pairings.KeyFile()) {
		made.Notes = append(made.Notes, core.NewMessage("devices.keyInFile", "File", d.Pairings.KeyFile()))
	}
	return made, err
}

// useDirect changes the settings only if that place is free.
func (d *Devices) useDirect(ctx context.Context, listen string, settings core.Settings) error {
	if cmp.Or(listen, settings.DirectListen) == settings.DirectListen && settings.DirectListen != "" {
		return nil
	}
	if _, err := netip.ParseAddrPort(cmp.Or(listen, defaultListen)); err != nil {
		return core.NewMessage("config.wantListen", "Key", listen)
	}
	port, err := net.Listen("tcp", cmp.Or(listen, defaultListen))
	if err != nil && listen == "" {
		port, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return core.NewMessage("devices.cannotListen", "Address", listen, "Cause", err)
	}
	_ = port.Close()
	return core.Do(ctx, d.Hub, core.SetSetting{Key: "direct_listen", Value: port.Addr().String()})
}

// useRelay changes the settings only if that relay takes the token.
func (d *Devices) useRelay(ctx context.Context, address, token string) (notes []*core.Message, err error) {
	address, err = link.Address(address)
	if err != nil {
		return nil, err
	}
	known := d.tokenFor(address)
	trial, end := context.WithCancel(ctx)
	defer end()
	taken := false
	err = link.Listener{
		Address: address,
		Token:   cmp.Or(token, known),
		Owning:  core.NewID(),
	}.Listen(
		trial,
		func() { taken = true; end() },
		func(*link.Pipe) {},
	)
	if !taken {
		return nil, err
	}
	if token != "" && token != known && secret.Set(TokenAccount(address), token) != nil {
		notes = append(notes, core.NewMessage("devices.tokenNotKept", "Variable", TokenVariable))
	}
	d.mu.Lock()
	d.tokens[address] = cmp.Or(token, known)
	if r := d.routes[core.Relayed]; r != nil && r.State == core.LinkDown {
		d.replaceRoute(core.Relayed, nil, false) // to try again now
	}
	d.mu.Unlock()
	return notes, core.Do(ctx, d.Hub, core.SetSetting{Key: "relay", Value: address})
}

func (d *Devices) whenUp(ctx context.Context, way core.RouteKind) (*route, error) {
	d.Settle()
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
		} else if state.State == core.LinkDown {
			return nil, state.Error
		}
	}
	return nil, cmp.Or(ctx.Err(), error(core.ErrNotRunning))
}

// pair serves a connection that knows an invitation's code. The device then dials again, by its key.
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
		d.Settle()
		channel.Linger()
	}
}

// admit lets the one device that has used a code try again while it is paired, since it may have missed its welcome.
func (d *Devices) admit(i *invitation, key []byte, name string, now time.Time) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	same := func(p pairings.Device) bool { return bytes.Equal(p.Key, key) }
	switch {
	case i.usedBy != nil && (!bytes.Equal(i.usedBy, key) || !slices.ContainsFunc(d.paired, same)):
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
	err := d.store(append(slices.DeleteFunc(slices.Clone(d.paired), same), device))
	if err == nil {
		i.usedBy = key
	}
	return err
}
