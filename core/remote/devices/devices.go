// Package devices is a workstation's side of the link: its routes, pairing, and the devices that may connect.
package devices

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/remote/link"
	"skerry/core/remote/pairings"
	"skerry/core/remote/socket"
)

// pace is the least time between two snapshots for a device, unless the requests have changed.
const pace = 250 * time.Millisecond

// Hub is what devices need of the hub.
type Hub interface {
	core.Client
	Latest() *core.Snapshot
	WatchStates(ctx context.Context) (<-chan core.Snapshot, error)
	SetDevices(workstation core.Workstation, routes []core.Route, devices []core.Device)
	SetProblem(problem core.Problem)
}

// Deps is what devices work with.
type Deps struct {
	// Lifetime closes the routes when it ends.
	Lifetime context.Context
	Hub      Hub
	Pairings *pairings.Store
	// Host returns the host as the user's own terminal would see it.
	Host func() adapter.Host
	// Page is the web app, for the direct route.
	Page http.Handler
}

// Devices serves the devices that are paired with one workstation.
type Devices struct {
	Deps

	wantsAlerts chan bool
	runID       string
	working     sync.WaitGroup

	mu               sync.Mutex
	paired           []pairings.Device
	loaded           bool
	activities       map[string]*activity // by the device's id
	routes           map[core.RouteKind]*route
	tokens           map[string]string // by the relay's address
	invitations      int
	stopKeepingAwake context.CancelFunc
}

// An activity is what has happened with one device since Skerry started.
type activity struct {
	channels map[*link.Channel]bool // the open connections
	way      core.RouteKind         // the route of the latest connection
	failure  *core.Message
	unsent   []core.Alert
}

// New returns a workstation's devices. It knows of none until [Devices.Load].
func New(deps Deps) *Devices {
	return &Devices{
		Deps:        deps,
		wantsAlerts: make(chan bool, 1),
		runID:       core.NewID(),
		activities:  map[string]*activity{},
		routes:      map[core.RouteKind]*route{},
		tokens:      map[string]string{},
	}
}

// Handlers returns the actions and queries that this feature serves.
func (d *Devices) Handlers() []core.Handler {
	return []core.Handler{
		core.OnQuery(d.invite),
		core.OnAction(d.change),
		core.OnAction(d.revoke),
	}
}

// WantsAlerts returns a channel that says whether any device has subscribed, each time that may have changed.
func (d *Devices) WantsAlerts() <-chan bool { return d.wantsAlerts }

// Load reads the pairings that were stored.
func (d *Devices) Load() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	records, err := d.Pairings.Read()
	for i, device := range records.Devices {
		if device.Terminal != core.TerminalOn && device.Terminal != core.TerminalDirect {
			records.Devices[i].Terminal = core.TerminalOff
		}
	}
	if err == nil && !d.loaded {
		d.paired = records.Devices
		d.loaded = true
	}
	return err
}

// Wait returns when every connection has ended.
func (d *Devices) Wait() { d.working.Wait() }

// Name returns what other devices call this workstation.
func (d *Devices) Name() string {
	host, _ := os.Hostname()
	host, _, _ = strings.Cut(host, ".")
	return cmp.Or(d.Hub.Latest().Settings.MachineName, host, "Skerry")
}

// publish gives the hub the current routes and devices. The caller holds the lock.
func (d *Devices) publish() {
	var routes []core.Route
	for _, way := range ways {
		if r := d.routes[way]; r != nil {
			routes = append(routes, r.Route)
		}
	}
	devices := make([]core.Device, len(d.paired))
	for i, p := range d.paired {
		devices[i] = core.Device{
			ID:       p.ID(),
			Name:     p.Name,
			Terminal: p.Terminal,
			PairedAt: p.PairedAt,
			Alerts:   subscribed(p),
			Link:     core.Link{State: core.LinkDown, Since: p.SeenAt},
		}
		if a := d.activities[p.ID()]; a != nil {
			devices[i].RouteKind = a.way
			devices[i].Error = a.failure
			if len(a.channels) > 0 {
				devices[i].State = core.LinkUp
				devices[i].Since = time.Time{}
			}
		}
	}
	core.SendLatest(d.wantsAlerts, slices.ContainsFunc(d.paired, subscribed))
	station := core.Workstation{Name: d.Name(), Run: d.runID}
	d.Hub.SetDevices(station, routes, devices)
}

// store saves the paired devices and, if that works, puts them in force. The caller holds the lock.
func (d *Devices) store(paired []pairings.Device) error {
	err := d.Pairings.Change(func(records *pairings.Records) { records.Devices = paired })
	if err == nil {
		d.paired = paired
	}
	return err
}

// find returns the index of the device with this name, or else of the one whose id starts with it.
// The caller holds the lock.
func (d *Devices) find(name string) (int, error) {
	named := slices.IndexFunc(d.paired, func(p pairings.Device) bool { return strings.EqualFold(p.Name, name) })
	if named >= 0 {
		return named, nil
	}
	device, err := core.FindByID(d.paired, name, pairings.Device.ID, core.NewMessage("devices.unknown", "Name", name))
	if err != nil {
		return 0, err
	}
	return slices.IndexFunc(d.paired, func(p pairings.Device) bool { return p.ID() == device.ID() }), nil
}

// freeName returns name, with a number if a device with another key already has it. The caller holds the lock.
func (d *Devices) freeName(name string, key []byte) string {
	return pairings.Unique(name, func(name string) bool {
		return slices.ContainsFunc(d.paired, func(p pairings.Device) bool {
			return strings.EqualFold(p.Name, name) && !bytes.Equal(p.Key, key)
		})
	})
}

func (d *Devices) change(_ context.Context, a core.ChangeDevice) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	at, err := d.find(a.Device)
	if err != nil {
		return err
	}
	rights := []core.TerminalRight{core.TerminalDirect, core.TerminalOn, core.TerminalOff}
	if a.Terminal != "" && !slices.Contains(rights, a.Terminal) {
		return core.NewMessage("error.unsupported", "Name", a.Terminal)
	}
	paired := slices.Clone(d.paired)
	device := &paired[at]
	device.Name = d.freeName(cmp.Or(strings.TrimSpace(a.Name), device.Name), device.Key)
	device.Terminal = cmp.Or(a.Terminal, device.Terminal)
	if err := d.store(paired); err != nil {
		return err
	}
	// The device connects again, under its new name and right.
	for channel := range d.activityOf(device.ID()).channels {
		_ = channel.Close()
	}
	d.publish()
	return nil
}

func (d *Devices) revoke(_ context.Context, a core.Revoke) error {
	d.mu.Lock()
	at, err := d.find(a.Device)
	if err != nil {
		d.mu.Unlock()
		return err
	}
	id := d.paired[at].ID()
	rest := slices.Delete(slices.Clone(d.paired), at, at+1)
	err = d.store(rest)
	d.paired = rest // the device is revoked even if the file could not be written
	var refusing sync.WaitGroup
	for channel := range d.activityOf(id).channels {
		refusing.Go(func() { channel.Refuse(core.NewMessage("link.revoked")) })
	}
	d.publish()
	d.mu.Unlock()
	refusing.Wait()
	d.UpdateRoutes()
	return err
}

// activityOf returns a device's activity, which it makes at the first use. The caller holds the lock.
func (d *Devices) activityOf(id string) *activity {
	if d.activities[id] == nil {
		d.activities[id] = &activity{channels: map[*link.Channel]bool{}}
	}
	return d.activities[id]
}

func (d *Devices) device(id string) (pairings.Device, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	at := slices.IndexFunc(d.paired, func(p pairings.Device) bool { return p.ID() == id })
	if at < 0 {
		return pairings.Device{}, false
	}
	return d.paired[at], true
}

// serveDevice serves one connection of a paired device.
func (d *Devices) serveDevice(r *route, key link.Key, pipe *link.Pipe) {
	channel, peer, _, err := link.Accept(pipe, key, "")
	if err != nil {
		if why := link.ReasonFor(err); why != link.Gone {
			d.updateLink(r, func(l *core.Link) { l.Error = why.Message() })
		}
		return
	}
	id := pairings.Device{Key: peer}.ID()
	device, paired := d.device(id)
	if !paired || !bytes.Equal(device.Key, peer) {
		channel.Refuse(core.NewMessage("link.revoked"))
		return
	}
	d.noteActivity(id, func(a *activity) {
		a.channels[channel] = true
		a.way = r.Kind
	})
	caller := core.Caller{Name: device.Name, Paired: true}
	ctx, cancel := context.WithCancel(core.WithCaller(d.Lifetime, caller))
	defer cancel()
	if channel.Welcome(d.welcome(r, key)) == nil {
		link.ServeStreams(channel, cancel, func(stream io.ReadWriteCloser) {
			socket.ServeClient(ctx, stream, stream, guard{Devices: d, id: id, way: r.Kind}, pace)
		})
	}
	d.noteActivity(id, func(a *activity) {
		delete(a.channels, channel)
		if link.ReasonFor(channel.Err()) != link.Gone {
			a.failure = core.MessageOf(channel.Err())
		}
	})
}

// noteActivity applies a change when a device connects or disconnects, and stores when the device was seen.
func (d *Devices) noteActivity(id string, change func(*activity)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change(d.activityOf(id))
	if at, err := d.find(id); err == nil {
		d.paired[at].SeenAt = time.Now()
		if d.store(d.paired) != nil {
			slog.Warn("cannot note when a device was seen")
		}
	}
	d.publish()
}
