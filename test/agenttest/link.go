package agenttest

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"skerry/core"
	"skerry/core/remote/fleet"
	"skerry/core/remote/link"
	"skerry/core/remote/pairings"
	"skerry/core/remote/relay"
)

// RelayToken is that of the tests' relays.
const RelayToken = "made-up-relay-token"

// RelayVariable names a relay of another kind, for tests to use in place of their own.
const RelayVariable = "SKERRY_TEST_RELAY"

// StartRelay runs one inside the test, and gives its address.
func StartRelay(t testing.TB, connections int) string {
	if other := os.Getenv(RelayVariable); other != "" {
		return other
	}
	port, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	go func() { _ = relay.New(RelayToken, connections).Serve(t.Context(), port, http.NotFoundHandler()) }()
	return "http://" + port.Addr().String()
}

// RunRelay runs the real program as one, at a place such as 127.0.0.1:0, and gives the place that it has taken.
func (b *Box) RunRelay(place string) (*Process, string) {
	b.T.Helper()
	command := b.Command("skerry", "relay", "--listen", place)
	command.Env = []string{"SKERRY_RELAY_TOKEN=" + RelayToken}
	p := b.Start(command)
	Eventually(b.T, "the relay listens", func() bool { return strings.HasSuffix(p.Output(), "\n") })
	words := strings.Fields(p.Output())
	return p, words[len(words)-1]
}

// Pair has the box's running Skerry make a link, with these flags.
func (b *Box) Pair(flags ...string) (made core.Invitation) {
	b.T.Helper()
	command := b.Command("skerry", append([]string{"pair", "--json"}, flags...)...)
	command.Env = append(command.Env, "SKERRY_RELAY_TOKEN="+RelayToken)
	if result := b.Start(command).Wait(); json.Unmarshal([]byte(result.Out), &made) != nil {
		b.T.Fatalf("pair: %+v", result)
	}
	return made
}

// NewPhone gives the mobile app's client, with its files in a folder, until stop or the end of the test.
func NewPhone(t testing.TB, folder string) (phone *fleet.Fleet, stop func()) {
	phone = fleet.New(fleet.Deps{Pairings: &pairings.Store{Folder: folder}, Name: func() string { return "Phone" }})
	ctx, cancel := context.WithCancel(context.Background())
	Must(t, phone.Start(ctx))
	stop = func() { cancel(); phone.Wait() }
	t.Cleanup(stop)
	return phone, stop
}

// Sees waits for a snapshot of which holds is true.
func Sees(t testing.TB, client core.Client, what string, holds func(*core.Snapshot) bool) (s core.Snapshot) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("the last snapshot was %s", asJSON(s))
		}
	}()
	Eventually(t, what, func() bool {
		s, _ = core.Ask(t.Context(), client, core.Current{})
		return holds(&s)
	})
	return s
}

// A Tap stands in front of a relay. It keeps all that passes, and can meddle with what devices send and get.
type Tap struct {
	URL string

	mu     sync.Mutex
	heard  []byte
	meddle func(toDevice bool, f link.Frame) []link.Frame
	conns  []*websocket.Conn
	shut   bool
}

// StartTap runs one for the length of the test.
func StartTap(t testing.TB, relay string) *Tap {
	tap := &Tap{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != link.Path {
			target, _ := url.Parse(relay)
			httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
			return
		}
		far, _, err := websocket.Dial(r.Context(), relay+r.URL.String(), nil)
		if err != nil {
			http.Error(w, "no relay", http.StatusBadGateway)
			return
		}
		defer func() { _ = far.CloseNow() }()
		near, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		tap.mu.Lock()
		tap.conns, tap.heard = append(tap.conns, near), append(tap.heard, r.URL.String()...)
		if tap.shut {
			_ = near.CloseNow()
		}
		tap.mu.Unlock()
		isDevice := new(bool)
		go tap.pass(far, near, true, isDevice)
		tap.pass(near, far, false, isDevice)
	}))
	t.Cleanup(func() {
		tap.Shut(true)
		server.Close()
	})
	tap.URL = server.URL
	return tap
}

func (tap *Tap) pass(from, to *websocket.Conn, outward bool, isDevice *bool) {
	defer func() { _ = to.CloseNow() }()
	for {
		_, text, err := from.Read(context.Background())
		if err != nil {
			return
		}
		f, _ := link.Parse(text)
		frames := []link.Frame{f}
		tap.mu.Lock()
		tap.heard, *isDevice = append(append(tap.heard, text...), f.Data...), *isDevice || f.Kind == link.Guest
		if tap.meddle != nil && *isDevice && f.Kind == link.Data {
			frames = tap.meddle(outward, f)
		}
		tap.mu.Unlock()
		for _, f := range frames {
			_ = to.Write(context.Background(), websocket.MessageText, []byte(asJSON(f)))
		}
	}
}

// Meddle has each frame of data to or from a device replaced by those that with gives.
func (tap *Tap) Meddle(with func(toDevice bool, f link.Frame) []link.Frame) {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	tap.meddle = with
}

// Shut drops every connection, and says whether new ones are dropped too.
func (tap *Tap) Shut(stays bool) {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	for _, conn := range tap.conns {
		go func() { _ = conn.CloseNow() }()
	}
	tap.conns = nil
	tap.shut = stays
}

// Heard gives all that has passed, with the frames' data also decoded.
func (tap *Tap) Heard() string {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	return string(tap.heard)
}
