// Package relay passes frames between workstations and their devices. It stores nothing, and cannot decrypt anything.
package relay

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/core/remote/relay/routing"
)

// HealthPath answers with status 200 while the relay runs.
const HealthPath = "/healthz"

const (
	openingTime = 5 * time.Second
	idleTime    = 3 * link.PingEvery
	// maxOpening is how many connections from one address may be open without having said who they are.
	maxOpening = 64
	// A connection that sends frames faster than this is read from more slowly.
	framesPerSecond = 500
	frameBurst      = 1000
)

// A Relay holds the connections that are open.
type Relay struct {
	registry       *registry
	router         routing.Router
	maxConnections int

	mu          sync.Mutex
	opening     map[string]int // by address
	connections int
}

// New returns a relay that admits the workstations that have this token, and at most this many connections.
func New(token string, connections int) *Relay {
	members := &registry{members: map[string]*member{}, hosts: map[string]*member{}}
	return &Relay{
		registry:       members,
		router:         routing.Router{Registry: members, TokenHash: routing.HashOf(token)},
		maxConnections: connections,
		opening:        map[string]int{},
	}
}

// Serve answers until ctx ends, and then drops every connection. Requests that are not for the relay go to page.
func (r *Relay) Serve(ctx context.Context, l net.Listener, page http.Handler) error {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+link.Path, r.accept)
	mux.HandleFunc("GET "+HealthPath, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusOK) })
	mux.Handle("GET /", page)
	server := &http.Server{
		Handler:           mux,
		ReadHeaderTimeout: openingTime,
		ReadTimeout:       openingTime,
		IdleTimeout:       openingTime,
		MaxHeaderBytes:    16 << 10,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	defer r.registry.close()
	err := server.Serve(l)
	return cmp.Or(ctx.Err(), err)
}

// reserve counts a new connection that is opening from an address. It reports false if that would pass a limit.
func (r *Relay) reserve(address string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.connections >= r.maxConnections || r.opening[address] >= maxOpening {
		return false
	}
	r.connections++
	r.opening[address]++
	return true
}

// endOpening notes that a connection from an address has said who it is, or has failed to.
func (r *Relay) endOpening(address string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.opening[address]--
	if r.opening[address] == 0 {
		delete(r.opening, address)
	}
}

// release notes that a connection has ended.
func (r *Relay) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.connections--
}

// sourceOf returns the address that a request is counted under. A loopback or private host is taken for
// a proxy, which all its clients share, so each of its ports counts separately.
func sourceOf(request *http.Request) string {
	host, _, _ := net.SplitHostPort(request.RemoteAddr)
	if ip, _ := netip.ParseAddr(host); ip.IsLoopback() || ip.IsPrivate() {
		return request.RemoteAddr
	}
	return host
}

func (r *Relay) accept(w http.ResponseWriter, request *http.Request) {
	address := sourceOf(request)
	if !r.reserve(address) {
		http.Error(w, link.Full.Error(), http.StatusServiceUnavailable)
		return
	}
	// A page from another origin is refused, unless it names a channel. Only a paired or invited device knows one.
	invited := r.registry.hasHost(request.URL.Query().Get(link.ChannelParameter))
	conn, err := websocket.Accept(w, request, &websocket.AcceptOptions{InsecureSkipVerify: invited})
	if err != nil {
		r.endOpening(address)
		r.release()
		return
	}
	// The handler returns at once, so that the request's memory is freed.
	go r.serveMember(conn, address)
}

func (r *Relay) serveMember(conn *websocket.Conn, address string) {
	defer r.release()
	m := &member{wire: link.NewWire(conn), id: core.NewID()}
	err := r.admit(m)
	r.endOpening(address)
	if err == nil {
		err = r.forward(m)
	}
	why := link.ReasonFor(err)
	_ = r.router.Drop(context.Background(), m.id, why) // a registry in memory cannot fail
	<-m.disconnect(why)
}

// admit reads a connection's first frame, which says who it is.
func (r *Relay) admit(m *member) error {
	ctx, cancel := context.WithTimeout(context.Background(), openingTime)
	defer cancel()
	f, err := m.wire.Read(ctx)
	if err != nil {
		return err
	}
	if !r.registry.add(m) {
		return link.Gone
	}
	return r.router.Receive(ctx, m.id, f)
}

// forward routes a member's frames until the member fails or has been silent for idleTime.
func (r *Relay) forward(m *member) error {
	pace := rate.NewLimiter(framesPerSecond, frameBurst)
	idle := time.AfterFunc(idleTime, m.wire.Close)
	defer idle.Stop()
	for {
		time.Sleep(pace.Reserve().Delay())
		f, err := m.wire.Read(context.Background())
		idle.Reset(idleTime)
		if err == nil {
			err = r.router.Receive(context.Background(), m.id, f)
		}
		if err != nil {
			return err
		}
	}
}
