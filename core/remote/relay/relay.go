// Package relay passes frames between workstations and their devices. It keeps nothing, and can read nothing.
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

// HealthPath answers while the relay does.
const HealthPath = "/healthz"

const (
	openingTime = 5 * time.Second
	idleTime    = 3 * link.PingEvery
	// Per address, for connections that have not yet said who they are.
	maxOpening = 64
	// A connection that sends frames faster than this is read from more slowly.
	framesPerSecond = 500
	frameBurst      = 1000
)

// A Relay is the state of the connections that are open now.
type Relay struct {
	registry       *registry
	router         routing.Router
	maxConnections int

	mu          sync.Mutex
	opening     map[string]int // by address
	connections int
}

// New makes one that lets in the workstations which have this token, and so many connections in all.
func New(token string, connections int) *Relay {
	b := &registry{members: map[string]*member{}, hosts: map[string]*member{}}
	return &Relay{
		registry:       b,
		router:         routing.Router{Registry: b, TokenHash: routing.HashOf(token)},
		maxConnections: connections,
		opening:        map[string]int{},
	}
}

// Serve answers until ctx ends, and then drops every connection. The page gets all that is not for the relay.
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

// count changes the number of connections, and of those that are opening from an address. It refuses to go past a limit.
func (r *Relay) count(address string, connections, opening int) (allowed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if connections > 0 && (r.connections >= r.maxConnections || r.opening[address] >= maxOpening) {
		return false
	}
	r.connections += connections
	r.opening[address] += opening
	if r.opening[address] == 0 {
		delete(r.opening, address)
	}
	return true
}

func (r *Relay) accept(w http.ResponseWriter, request *http.Request) {
	address, _, _ := net.SplitHostPort(request.RemoteAddr)
	if ip, _ := netip.ParseAddr(address); ip.IsLoopback() || ip.IsPrivate() { // a proxy, which all its clients share
		address = request.RemoteAddr
	}
	if !r.count(address, 1, 1) {
		http.Error(w, link.Full.Error(), http.StatusServiceUnavailable)
		return
	}
	conn, err := websocket.Accept(w, request, nil) // which refuses a page from another origin
	if err != nil {
		r.count(address, -1, -1)
		return
	}
	// The handler returns, so that what the request holds is freed.
	go func() {
		defer r.count(address, -1, 0)
		m := &member{wire: link.NewWire(conn), id: core.NewID()}
		err := r.admit(m)
		r.count(address, 0, -1)
		if err == nil {
			err = r.forward(m)
		}
		_ = r.router.Drop(context.Background(), m.id, link.ReasonFor(err)) // this registry cannot fail
		<-m.disconnect(link.ReasonFor(err))
	}()
}

func (r *Relay) admit(m *member) error {
	ctx, cancel := context.WithTimeout(context.Background(), openingTime)
	defer cancel()
	f, err := m.wire.Read(ctx)
	if err != nil || !r.registry.add(m) {
		return cmp.Or(err, error(link.Gone))
	}
	return r.router.Receive(ctx, m.id, f)
}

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
