package devices

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/core/remote/relay"
	"skerry/platform/secret"
)

// TokenVariable names the environment variable that holds a relay's token.
const TokenVariable = "SKERRY_RELAY_TOKEN"

// directConnections is the most connections that the direct route takes.
const directConnections = 256

var ways = []core.RouteKind{core.Direct, core.Relayed}

// A route is one way by which devices reach this workstation. Its Link changes under Devices.mu, and
// its other fields stay as they are.
type route struct {
	core.Route
	listen string // the address on which a direct route listens
	token  string // the token of a direct route's own relay
	ctx    context.Context
	cancel context.CancelFunc // nil unless the route has been opened
	ended  chan struct{}
}

// configuredRoute returns a route as the settings describe it, or nil if the route is off.
func configuredRoute(way core.RouteKind, settings core.Settings) *route {
	r := &route{Route: core.Route{Kind: way, Link: core.Link{State: core.LinkUnused}}}
	address := settings.Relay
	if way == core.Direct {
		if settings.DirectListen == "" {
			return nil
		}
		r.listen = settings.DirectListen
		r.token = core.NewID()
		address = cmp.Or(settings.DirectAddress, "http://"+seenFromOutside(r.listen))
	}
	r.Address, _ = link.Address(address)
	if r.Address == "" {
		return nil
	}
	return r
}

// seenFromOutside returns the address by which other machines reach a listening address. It puts this
// machine's first private address in place of "all addresses".
func seenFromOutside(listen string) string {
	place, _ := netip.ParseAddrPort(listen)
	if !place.Addr().IsUnspecified() {
		return listen
	}
	own, _ := net.InterfaceAddrs()
	for _, address := range own {
		if prefix, _ := netip.ParsePrefix(address.String()); prefix.Addr().IsPrivate() && prefix.Addr().Is4() {
			return netip.AddrPortFrom(prefix.Addr(), place.Port()).String()
		}
	}
	return seenFromInside(listen)
}

// seenFromInside returns the address by which this machine reaches a listening address.
func seenFromInside(listen string) string {
	if place, _ := netip.ParseAddrPort(listen); place.Addr().IsUnspecified() {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), place.Port()).String()
	}
	return listen
}

// UpdateRoutes opens and closes routes as the settings say. None is open while no device is paired or invited.
func (d *Devices) UpdateRoutes() {
	d.mu.Lock()
	defer d.mu.Unlock()
	settings := d.Hub.Latest().Settings
	needed := len(d.paired)+d.invitations > 0 && d.Lifetime.Err() == nil
	for _, way := range ways {
		old := d.routes[way]
		r := configuredRoute(way, settings)
		unchanged := old != nil && r != nil && old.Address == r.Address && old.listen == r.listen
		if unchanged && old.isOpen() == needed {
			continue
		}
		d.replaceRoute(way, r, needed)
	}
	d.keepAwake(settings.KeepAwake && len(d.paired) > 0 && needed)
	d.publish()
}

// replaceRoute closes the route of one kind and puts r, which may be nil, in its place. It starts
// serving r if open is set. The caller holds the lock.
func (d *Devices) replaceRoute(way core.RouteKind, r *route, open bool) {
	old := d.routes[way]
	if old.isOpen() {
		old.cancel()
	}
	d.routes[way] = r
	if r == nil || !open {
		return
	}
	r.ctx, r.cancel = context.WithCancel(d.Lifetime)
	r.State = core.LinkConnecting
	r.ended = make(chan struct{})
	d.working.Go(func() {
		defer close(r.ended)
		if old.isOpen() {
			<-old.ended // the old route may still hold the port
		}
		keepTrying(r.ctx, func() error { return d.serveRoute(r.ctx, r) }, func(err error) { d.noteDown(r, err) })
	})
}

func (d *Devices) noteDown(r *route, err error) {
	d.updateLink(r, func(l *core.Link) {
		if l.State == core.LinkUp {
			l.Since = time.Now()
		}
		l.State = core.LinkDown
		l.Error = core.MessageOf(err)
	})
}

// keepTrying calls try again and again until ctx ends, with growing waits, and passes each error to failed.
func keepTrying(ctx context.Context, try func() error, failed func(error)) {
	var waits link.Backoff
	for ctx.Err() == nil {
		began := time.Now()
		if err := try(); ctx.Err() == nil {
			failed(err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(waits.Next(time.Since(began))):
		}
	}
}

func (d *Devices) updateLink(r *route, change func(*core.Link)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change(&r.Link)
	d.publish()
}

// serveRoute serves a route until it fails. For the direct route, this workstation runs a relay of its own.
func (d *Devices) serveRoute(ctx context.Context, r *route) error {
	key, err := d.Pairings.Key()
	if err != nil {
		return err
	}
	if r.Kind == core.Direct {
		port, err := net.Listen("tcp", r.listen)
		if err != nil {
			return core.NewMessage("devices.cannotListen", "Address", r.listen, "Cause", err)
		}
		ctx, cancel := context.WithCancel(ctx)
		var serving sync.WaitGroup
		// If this relay fails, the listener below reports the failure.
		serving.Go(func() { _ = relay.New(r.token, directConnections).Serve(ctx, port, d.Page) })
		defer serving.Wait()
		defer cancel()
	}
	ready := func() {
		d.updateLink(r, func(l *core.Link) {
			l.State = core.LinkUp
			l.Since = time.Time{}
		})
	}
	listener := d.listener(r, r.channelSecret(key))
	return listener.Listen(ctx, ready, func(pipe *link.Pipe) { d.serveDevice(r, key, pipe) })
}

// channelSecret returns the secret of the route's channel. The direct route's secret does not depend on its address.
func (r *route) channelSecret(key link.Key) string {
	if r.Kind == core.Relayed {
		return key.ChannelSecret(r.Address)
	}
	return key.ChannelSecret("")
}

func (d *Devices) listener(r *route, channelSecret string) link.Listener {
	if r.Kind == core.Direct {
		address := "http://" + seenFromInside(r.listen)
		return link.Listener{Address: address, Token: r.token, ChannelSecret: channelSecret, Local: true}
	}
	return link.Listener{Address: r.Address, Token: d.tokenFor(r.Address), ChannelSecret: channelSecret}
}

// TokenAccount returns the name of the keyring's entry for a relay's token.
func TokenAccount(address string) string { return "relay token for " + address }

// tokenFor returns a relay's token: the one given since Skerry started, or else the environment's or the keyring's.
func (d *Devices) tokenFor(address string) string {
	d.mu.Lock()
	given := d.tokens[address]
	d.mu.Unlock()
	given = cmp.Or(given, d.Host().Getenv(TokenVariable))
	if given == "" {
		given, _ = secret.Get(TokenAccount(address)) // if this fails, the relay reports a wrong token
	}
	return given
}

// welcome returns the welcome for a device that came by one route. It names the other routes that a
// device elsewhere could use.
func (d *Devices) welcome(by *route, key link.Key) link.Welcome {
	w := link.Welcome{
		Workstation: core.Workstation{Name: d.Name(), Run: d.runID},
		Direct:      by.Kind == core.Direct,
		Channel:     link.ChannelOf(by.channelSecret(key)),
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range d.routes {
		if r == nil || r.Kind == by.Kind {
			continue
		}
		direct := r.Kind == core.Direct
		if direct && r.local() {
			continue
		}
		channel := link.ChannelOf(r.channelSecret(key))
		w.Others = append(w.Others, link.Route{Address: r.Address, Channel: channel, Direct: direct})
	}
	return w
}

// local reports whether only this machine can dial the route.
func (r *route) local() bool {
	place, err := netip.ParseAddrPort(strings.TrimPrefix(r.Address, "http://"))
	return err == nil && place.Addr().IsLoopback()
}

// isOpen reports whether r, which may be nil, has been opened.
func (r *route) isOpen() bool { return r != nil && r.cancel != nil }
