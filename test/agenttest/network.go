package agenttest

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A Network stands between a phone and a relay, and can be as bad as a phone's.
type Network struct {
	// URL is the address to use in place of the relay's.
	URL string
	// Bytes counts what has passed in both directions.
	Bytes atomic.Int64

	mu             sync.Mutex
	target         string
	delay          time.Duration
	bytesPerSecond int
	down, deaf     bool
	calls          []*call
}

// A call is one connection through a network.
type call struct {
	phone, relay net.Conn
	dead         atomic.Bool // it passes nothing on, and tells neither end
}

// A parcel is some bytes on their way.
type parcel struct {
	data []byte
	due  time.Time
}

// StartNetwork runs a good network to a relay's host and port, until the end of the test.
func StartNetwork(t testing.TB, target string) *Network {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	n := &Network{URL: "http://" + listener.Addr().String(), target: target}
	t.Cleanup(func() {
		_ = listener.Close()
		n.Cut()
	})
	go func() {
		for phone, err := listener.Accept(); err == nil; phone, err = listener.Accept() {
			n.connect(phone)
		}
	}()
	return n
}

func (n *Network) connect(phone net.Conn) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.down {
		_ = phone.Close()
		return
	}
	relay, err := net.Dial("tcp", n.target)
	if err != nil {
		_ = phone.Close()
		return
	}
	c := &call{phone: phone, relay: relay}
	n.calls = append(n.calls, c)
	go n.forward(c, phone, relay)
	go n.forward(c, relay, phone)
}

func (n *Network) forward(c *call, from, to net.Conn) {
	parcels := make(chan parcel, 1024)
	defer close(parcels)
	go func() {
		for p := range parcels {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // the other direction's read reports a broken connection
		}
		if !c.dead.Load() {
			_ = to.Close()
		}
	}()
	for {
		data := make([]byte, 16<<10)
		size, err := from.Read(data)
		if err != nil {
			return
		}
		n.mu.Lock()
		delay := n.delay
		rate := n.bytesPerSecond
		lost := n.deaf && to == c.phone
		n.mu.Unlock()
		if rate > 0 {
			time.Sleep(time.Duration(size) * time.Second / time.Duration(rate))
		}
		if !lost && !c.dead.Load() {
			n.Bytes.Add(int64(size))
			parcels <- parcel{data: data[:size], due: time.Now().Add(delay)}
		}
	}
}

func (n *Network) change(edit func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	edit()
}

// Slow delays each direction, and limits its rate unless that is 0.
func (n *Network) Slow(delay time.Duration, bytesPerSecond int) {
	n.change(func() {
		n.delay = delay
		n.bytesPerSecond = bytesPerSecond
	})
}

// Cut closes every connection, and refuses new ones until [Network.Mend].
func (n *Network) Cut() {
	n.change(func() {
		n.down = true
		for _, c := range n.calls {
			_ = c.phone.Close()
			_ = c.relay.Close()
		}
		n.calls = nil
	})
}

// Deafen loses all that is sent to the phone, until [Network.Mend].
func (n *Network) Deafen() { n.change(func() { n.deaf = true }) }

// Forget makes the connections so far pass nothing on, without closing them, as when a phone has slept.
func (n *Network) Forget() {
	n.change(func() {
		for _, c := range n.calls {
			c.dead.Store(true)
		}
	})
}

// Mend lets new connections through.
func (n *Network) Mend() {
	n.change(func() {
		n.down = false
		n.deaf = false
	})
}
