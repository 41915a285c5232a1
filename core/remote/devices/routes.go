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

// TokenVariable holds a relay's token.
const TokenVariable = "SKERRY_RELAY_TOKEN"

const directConnections = 256

var ways = []core.RouteKind{core.Direct, core.Relayed}

// A route has a Link that changes under the lock. The rest stays as it is.
type route struct {
	core.Route
	listen string // where a direct one does
	token  string // of its own relay
	ctx    context.Context
	cancel context.CancelFunc
	ended  chan struct{}
}

// configuredRoute gives a route as the settings have it, or nil if it is off.
func configuredRoute(way core.RouteKind, settings core.Settings) *route {
	r := &route{Route: core.Route{Way: way, Address: settings.Relay, Link: core.Link{State: core.LinkUnused}}}
	if way == core.Direct {
		r.listen = settings.DirectListen
		r.token = core.NewID()
		r.Address = ""
		if r.listen != "" {
			r.Address = cmp.Or(settings.DirectAddress, "http://"+seenFromOutside(r.listen))
		}
	}
	r.Address, _ = link.Address(r.Address)
	if r.Address == "" {
		return nil
	}
	return r
}

// seenFromOutside puts this machine's first private address in place of "all addresses".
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

func seenFromInside(listen string) string {
	if place, _ := netip.ParseAddrPort(listen); place.Addr().IsUnspecified() {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), place.Port()).String()
	}
	return listen
}

// Settle opens and closes routes as the settings say. None is open while no device is paired or invited.
func (d *Devices) Settle() {
	d.mu.Lock()
	defer d.mu.Unlock()
	settings := d.Hub.Latest().Settings
	needed := len(d.paired)+d.invitations > 0 && d.Lifetime.Err() == nil
	for _, way := range ways {
		old := d.routes[way]
		r := configuredRoute(way, settings)
		if old != nil && r != nil && old.Address == r.Address && old.listen == r.listen && needed == (old.cancel != nil) {
			continue
		}
		d.replaceRoute(way, r, needed)
	}
	d.keepAwake(settings.KeepAwake && len(d.paired) > 0 && needed)
	d.publish()
}

// replaceRoute needs the lock.
func (d *Devices) replaceRoute(way core.RouteKind, r *route, open bool) {
	old := d.routes[way]
	if old != nil && old.cancel != nil {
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
		if old != nil && old.cancel != nil {
			<-old.ended // it may have the port
		}
		keepTrying(r.ctx, func() error { return d.serveRoute(r.ctx, r) }, func(err error) {
			d.updateLink(r, func(l *core.Link) {
				if l.State == core.LinkUp {
					l.Since = time.Now()
				}
				l.State = core.LinkDown
				l.Error = core.MessageOf(err)
			})
		})
	})
}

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

// serveRoute serves a route until it fails. The direct one is a relay of this workstation's own.
func (d *Devices) serveRoute(ctx context.Context, r *route) error {
	key, err := d.Pairings.Key()
	if err != nil {
		return err
	}
	if r.Way == core.Direct {
		port, err := net.Listen("tcp", r.listen)
		if err != nil {
			return core.NewMessage("devices.cannotListen", "Address", r.listen, "Cause", err)
		}
		ctx, cancel := context.WithCancel(ctx)
		var serving sync.WaitGroup
		serving.Go(func() { _ = relay.New(r.token, directConnections).Serve(ctx, port, d.Page) }) // the listener below tells
		defer serving.Wait()
		defer cancel()
	}
	return d.listener(r, r.channelSecret(key)).Listen(ctx, func() {
		d.updateLink(r, func(l *core.Link) {
			l.State = core.LinkUp
			l.Since = time.Time{}
		})
	}, func(pipe *link.Pipe) { d.serveDevice(r, key, pipe) })
}

// channelSecret gives the secret of its channel. The direct one's stays the same under any address.
func (r *route) channelSecret(key link.Key) string {
	return key.ChannelSecret(map[core.RouteKind]string{core.Relayed: r.Address}[r.Way])
}

func (d *Devices) listener(r *route, owning string) link.Listener {
	if r.Way == core.Direct {
		return link.Listener{Address: "http://" + seenFromInside(r.listen), Token: r.token, Owning: owning, Local: true}
	}
	return link.Listener{Address: r.Address, Token: d.tokenFor(r.Address), Owning: owning}
}

// TokenAccount names the place of a relay's token in the keyring.
func TokenAccount(address string) string { return "relay token for " + address }

func (d *Devices) tokenFor(address string) string {
	d.mu.Lock()
	given := d.tokens[address]
	d.mu.Unlock()
	given = cmp.Or(given, d.Host().Getenv(TokenVariable))
	if given == "" {
		given, _ = secret.Get(TokenAccount(address)) // the relay then says that it is wrong
	}
	return given
}

// welcome names the other routes that a device elsewhere could use.
func (d *Devices) welcome(by *route, key link.Key) link.Welcome {
	w := link.Welcome{
		Workstation: core.Workstation{Name: d.Name(), Run: d.runID},
		Direct:      by.Way == core.Direct,
		Channel:     link.ChannelOf(by.channelSecret(key)),
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range d.routes {
		if r != nil && r.Way != by.Way && (r.Way == core.Relayed || !r.local()) {
			w.Others = append(
				w.Others,
				link.Route{Address: r.Address, Channel: link.ChannelOf(r.channelSecret(key)), Direct: r.Way == core.Direct},
			)
		}
	}
	return w
}

// local reports whether only this machine can dial it.
func (r *route) local() bool {
	place, err := netip.ParseAddrPort(strings.TrimPrefix(r.Address, "http://"))
	return err == nil && place.Addr().IsLoopback()
}
