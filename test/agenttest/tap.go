package agenttest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"skerry/core/remote/link"
)

// A Tap is a proxy in front of a relay. It records all traffic, and can change the frames that devices send and get.
type Tap struct {
	// URL is the address to use in place of the relay's.
	URL      string
	relayURL string

	mu      sync.Mutex
	heard   []byte
	meddle  func(toDevice bool, f link.Frame) []link.Frame
	clients []*websocket.Conn
	shut    bool // new connections are dropped
}

// StartTap runs a tap in front of the relay at relayURL, until the end of the test.
func StartTap(t testing.TB, relayURL string) *Tap {
	tap := &Tap{relayURL: relayURL}
	server := httptest.NewServer(http.HandlerFunc(tap.serve))
	t.Cleanup(func() {
		tap.Shut(true)
		server.Close()
	})
	tap.URL = server.URL
	return tap
}

// serve passes a request on to the relay. It looks only into connections of the link.
func (tap *Tap) serve(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != link.Path {
		target, _ := url.Parse(tap.relayURL)
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
		return
	}
	relay, _, err := websocket.Dial(r.Context(), tap.relayURL+r.URL.String(), nil)
	if err != nil {
		http.Error(w, "no relay", http.StatusBadGateway)
		return
	}
	defer func() { _ = relay.CloseNow() }()
	client, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	tap.mu.Lock()
	tap.clients = append(tap.clients, client)
	tap.heard = append(tap.heard, r.URL.String()...)
	if tap.shut {
		_ = client.CloseNow()
	}
	tap.mu.Unlock()
	isDevice := new(bool)
	go tap.forward(relay, client, true, isDevice)
	tap.forward(client, relay, false, isDevice)
}

// forward copies the frames of one direction of a connection until a read fails.
// Both directions share isDevice, under tap.mu. It becomes true when a frame shows that the client is a device.
func (tap *Tap) forward(from, to *websocket.Conn, toClient bool, isDevice *bool) {
	defer func() { _ = to.CloseNow() }()
	for {
		_, text, err := from.Read(context.Background())
		if err != nil {
			return
		}
		frame, _ := link.Parse(text)
		outgoing := []link.Frame{frame}
		tap.mu.Lock()
		tap.heard = append(tap.heard, text...)
		tap.heard = append(tap.heard, frame.Data...)
		if frame.Kind == link.Guest {
			*isDevice = true
		}
		if tap.meddle != nil && *isDevice && frame.Kind == link.Data {
			outgoing = tap.meddle(toClient, frame)
		}
		tap.mu.Unlock()
		for _, frame := range outgoing {
			_ = to.Write(context.Background(), websocket.MessageText, []byte(asJSON(frame)))
		}
	}
}

// Meddle makes the tap replace each data frame to or from a device with the frames that replace returns.
func (tap *Tap) Meddle(replace func(toDevice bool, f link.Frame) []link.Frame) {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	tap.meddle = replace
}

// Shut drops every connection. If stayShut is true, the tap also drops new connections until the next call.
func (tap *Tap) Shut(stayShut bool) {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	for _, conn := range tap.clients {
		go func() { _ = conn.CloseNow() }()
	}
	tap.clients = nil
	tap.shut = stayShut
}

// Heard returns all the traffic so far. Each frame is followed by its decoded data.
func (tap *Tap) Heard() string {
	tap.mu.Lock()
	defer tap.mu.Unlock()
	return string(tap.heard)
}
