package fleet

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/core/remote/pairings"
	"skerry/core/remote/socket"
)

const (
	// graceTime is how long a lost link has to come back before its machine shows as offline.
	graceTime = 6 * time.Second
	// retryTime is how long a command that has been sent waits for its link to come back.
	retryTime = time.Minute
	// probeAfter is how long a call may take before its link is tested.
	probeAfter = 3 * time.Second
	// probeTime is how long that test may take before the link is ended.
	probeTime = 12 * time.Second
	// wokenProbeTime takes its place after a sleep. A slow link that is replaced for nothing loses only a handshake.
	wokenProbeTime = 300 * time.Millisecond
	// clockSlack is how far a machine's clock must have moved against this one before the correction changes.
	clockSlack  = 3 * time.Second
	maxTries    = 5
	maxKnownIDs = 20_000
)

// A machine is a workstation that this device has joined.
type machine struct {
	*Fleet
	name            string
	left            <-chan struct{} // closes when the machine is left
	leave           context.CancelFunc
	audienceChanged chan struct{}
	retryNow        chan struct{} // cuts short the wait before the next try to connect

	// The fleet's lock guards the fields below.
	record      pairings.Machine
	link        core.Link
	conn        *connection // nil while the machine is not connected
	giveUp      func()      // ends the latest try to connect
	connections int         // how many connections there have been
	latest      core.Snapshot
	terminals   int
	behind      time.Duration           // how far the machine's clock is behind this device's
	shown       map[core.InboxItem]bool // the items that a phone's screen shows
	knownIDs    map[string]bool         // the ids that belong to this machine
}

// A connection is one link to a machine. The fields run and gone are set at its first snapshot.
type connection struct {
	*socket.Client
	dial    func() (io.ReadWriteCloser, error)
	end     func() error  // closes the link, and returns why it ended
	run     string        // identifies the run of Skerry at the other end
	gone    chan struct{} // closes once the machine has given up this connection
	probing atomic.Bool
}

// client opens a new stream, and returns a client on it.
func (c *connection) client() (*socket.Client, error) {
	client, err := socket.NewClient(c.dial)
	if err == nil {
		client.LocalOnly = true
	}
	return client, err
}

// add starts keeping a machine connected.
func (f *Fleet) add(record pairings.Machine) *machine {
	ctx, leave := context.WithCancel(f.ctx)
	m := &machine{
		Fleet:           f,
		name:            record.Name,
		left:            ctx.Done(),
		leave:           leave,
		audienceChanged: make(chan struct{}, 1),
		retryNow:        make(chan struct{}, 1),
		giveUp:          func() {},
		record:          record,
		link:            core.Link{State: core.LinkConnecting, Since: record.SeenAt},
		knownIDs:        map[string]bool{},
	}
	f.change(func() { f.machines = append(f.machines, m) })
	f.working.Go(func() { m.keepConnected(ctx) })
	return m
}

// address returns the address to show for the machine. The caller holds the lock.
func (m *machine) address() string {
	if len(m.record.Routes) > 0 {
		return m.record.Routes[0].Address
	}
	return m.record.SSH
}

func (m *machine) state() (*connection, core.Link) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.conn, m.link
}

func (m *machine) connected() bool {
	conn, _ := m.state()
	return conn != nil
}

// keepConnected connects again whenever the link is lost, until ctx ends or the workstation refuses this device.
func (m *machine) keepConnected(ctx context.Context) {
	var waits link.Backoff
	for ctx.Err() == nil {
		began := time.Now()
		givenUp, err := m.connectAndFollow(ctx)
		if givenUp && !m.connected() {
			continue
		}
		if m.noteFailure(err) {
			return
		}
		select {
		case <-ctx.Done():
		case <-m.retryNow:
		case <-time.After(waits.Next(time.Since(began))):
		}
	}
}

// connectAndFollow makes one connection, and returns when that has failed or has been given up.
func (m *machine) connectAndFollow(ctx context.Context) (givenUp bool, _ error) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	m.mu.Lock()
	m.giveUp = giveUp
	m.mu.Unlock()
	conn, err := m.connect(ctx)
	if err == nil {
		err = m.follow(ctx, conn)
	}
	return ctx.Err() != nil, err
}

// noteFailure notes that a connection was lost or could not be made. It reports whether the
// workstation has refused this device, which is final.
func (m *machine) noteFailure(err error) (refused bool) {
	_, refused = errors.AsType[link.Refusal](err)
	wasUp := false
	m.change(func() {
		wasUp = m.conn != nil
		if wasUp {
			m.dropConnection()
		}
		m.link.Error = core.MessageOf(err)
		if refused {
			m.link.State = core.LinkRefused
			m.keepVersionsRising()
			m.latest = core.Snapshot{}
		} else if m.connections == 0 {
			m.link.State = core.LinkDown
		}
	})
	if wasUp {
		m.save(func(*pairings.Machine) {})
	}
	return refused
}

// dropConnection gives up the connection. The machine shows as offline unless it connects again within
// graceTime. The caller holds the lock.
func (m *machine) dropConnection() {
	close(m.conn.gone)
	m.conn = nil
	m.link.State = core.LinkConnecting
	m.link.Since = time.Now()
	lost := m.connections
	time.AfterFunc(graceTime, func() {
		m.change(func() {
			if m.connections == lost && m.link.State == core.LinkConnecting {
				m.link.State = core.LinkDown
			}
		})
	})
}

// keepVersionsRising makes up for the versions in the machine's latest snapshot, which are about to
// leave the merged versions or may start again from zero. The caller holds the lock.
func (m *machine) keepVersionsRising() {
	m.versionOffset += 1 + m.latest.HistoryVersion + m.latest.OutboxVersion
}

// save edits and stores the machine's record, and notes in it that the machine has just been seen.
func (m *machine) save(edit func(*pairings.Machine)) {
	m.mu.Lock()
	edit(&m.record)
	m.record.SeenAt = time.Now()
	record := m.record
	m.mu.Unlock()
	err := m.Pairings.Change(func(records *pairings.Records) {
		at := slices.IndexFunc(records.Machines, func(r pairings.Machine) bool { return r.Name == m.name })
		if at >= 0 && slices.Contains(m.all(), m) {
			records.Machines[at] = record
		}
	})
	if err != nil {
		slog.Warn("cannot note when a machine was seen", "error", err)
	}
}

// follow applies the machine's snapshots, which come on a stream of their own, until the connection ends.
func (m *machine) follow(ctx context.Context, conn *connection) (err error) {
	defer func() {
		if cause := conn.end(); cause != nil {
			err = cause
		}
	}()
	watcher, err := conn.client()
	if err == nil {
		conn.Client, err = conn.client()
	}
	var as core.Audience
	var snapshots <-chan core.Snapshot
	stop := func() {}
	defer func() { stop() }()
	for err == nil {
		if wanted := m.audience(); wanted != as {
			watching, cancel := context.WithCancel(ctx)
			snapshots, err = watcher.Watch(watching, wanted)
			stop() // the old watch ends after the new one has begun, so that nobody seems to have left
			as = wanted
			stop = cancel
			continue
		}
		select {
		case <-m.audienceChanged:
		case snapshot, open := <-snapshots:
			if !open {
				return link.Gone
			}
			m.applySnapshot(conn, snapshot, as)
		}
	}
	return err
}

func (m *machine) applySnapshot(conn *connection, snapshot core.Snapshot, as core.Audience) {
	m.change(func() {
		if m.conn == nil {
			m.adoptConnection(conn, snapshot)
		}
		m.latest = snapshot
		if m.Local == nil && as == core.Person {
			m.reportShown()
		}
		for _, item := range snapshot.Inbox() {
			m.remember(item.ID)
		}
		for _, session := range snapshot.Sessions {
			m.remember(session.ID)
		}
	})
}

// adoptConnection puts a connection in use at its first snapshot. The caller holds the lock.
func (m *machine) adoptConnection(conn *connection, first core.Snapshot) {
	conn.run = first.Workstation.Run
	conn.gone = make(chan struct{})
	m.conn = conn
	m.link.State = core.LinkUp
	m.link.Since = time.Time{}
	m.connections++
	m.keepVersionsRising()
	if (first.ClockLag - m.behind).Abs() > clockSlack {
		m.behind = first.ClockLag
	}
	m.repeatLasting()
}

// remember notes that an id belongs to this machine. The caller holds the lock.
func (m *machine) remember(id string) {
	if len(m.knownIDs) >= maxKnownIDs {
		clear(m.knownIDs)
	}
	m.knownIDs[id] = true
}

func (m *machine) connect(ctx context.Context) (*connection, error) {
	m.mu.Lock()
	record := m.record
	m.mu.Unlock()
	if record.SSH != "" {
		return m.overSSH(ctx, record.SSH)
	}
	key, err := m.Pairings.Key()
	if err != nil {
		return nil, err
	}
	failure := error(link.Nobody)
	routes := link.InOrder(record.Routes)
	for i, route := range routes {
		isLast := i == len(routes)-1
		caller := link.Caller{Key: key, Host: record.Key, HasFallback: route.Direct && !isLast}
		channel, _, welcome, err := caller.Dial(ctx, route)
		if _, refused := errors.AsType[link.Refusal](err); refused {
			return nil, err
		}
		if err == nil {
			m.save(func(r *pairings.Machine) { r.Routes = welcome.Routes(route.Address, record.Routes) })
			return newConnection(channel, channel.Err), nil
		}
		failure = err
	}
	return nil, failure
}

// newConnection makes a connection of a stream of bytes. After the stream is closed, why returns what ended it.
func newConnection(stream io.ReadWriteCloser, why func() error) *connection {
	dial, closer := link.Streams(stream)
	return &connection{dial: dial, end: sync.OnceValue(func() error {
		_ = closer.Close()
		return why()
	})}
}
