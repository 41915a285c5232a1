package relay_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"skerry/core/remote/link"
	"skerry/test/agenttest"
)

type peer struct {
	link.Wire
	t    *testing.T
	conn *websocket.Conn
}

func dial(t *testing.T, address string, first link.Frame) peer {
	conn, _, err := websocket.Dial(t.Context(), address+link.Path, nil)
	agenttest.Must(t, err)
	p := peer{link.NewWire(conn), t, conn}
	t.Cleanup(p.Close)
	agenttest.Must(t, p.Write(first))
	return p
}

func (p peer) next() link.Frame {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), agenttest.Patience)
	defer cancel()
	f, err := p.Read(ctx)
	if err != nil {
		return link.Frame{Kind: link.Close, Why: link.ReasonFor(err)}
	}
	return f
}

func (p peer) gets(kind link.Kind, why link.Reason) peer {
	p.t.Helper()
	if f := p.next(); f.Kind != kind || f.Why != why {
		p.t.Fatalf("want %s %s, got %+v", kind, why, f)
	}
	return p
}

func host(secret string) link.Frame {
	return link.Frame{Kind: link.Host, Version: link.Version, Channel: secret, Token: agenttest.RelayToken}
}

func guest(secret string) link.Frame {
	return link.Frame{Kind: link.Guest, Version: link.Version, Channel: link.ChannelOf(secret)}
}

// carries checks that a guest's data reaches its host, and that the host's answer comes back.
func carries(from, to peer) {
	from.t.Helper()
	agenttest.Must(from.t, from.Write(link.Frame{Kind: link.Data, Data: []byte("there")}))
	f := to.next()
	for f.Kind == link.Close && f.Guest != "" {
		f = to.next()
	}
	agenttest.Must(from.t, to.Write(link.Frame{Kind: link.Data, Guest: f.Guest, Data: append(f.Data, " and back"...)}))
	if f := from.next(); string(f.Data) != "there and back" {
		from.t.Fatalf("got %+v", f)
	}
}

func TestWhatIsRefusedIsToldWhyAndOthersGoOn(t *testing.T) {
	address := agenttest.StartRelay(t, 100)
	owner := dial(t, address, host("mine")).gets(link.Ready, "")
	phone := dial(t, address, guest("mine")).gets(link.Ready, "")
	for why, first := range map[link.Reason]link.Frame{
		link.WrongToken:   {Kind: link.Host, Version: 1, Channel: "mine", Token: "guess"},
		link.Nobody:       guest("other"),
		link.OtherVersion: {Kind: link.Guest, Version: 2, Channel: "x"},
		link.Malformed:    {Kind: link.Data},
	} {
		dial(t, address, first).gets(link.Close, why)
	}
	for why, text := range map[link.Reason]string{link.Oversized: strings.Repeat("x", 1<<20), link.Malformed: "{"} {
		p := dial(t, address, guest("mine")).gets(link.Ready, "")
		go func() { _ = p.conn.Write(t.Context(), websocket.MessageText, []byte(text[:min(len(text), 40_000)])) }()
		p.gets(link.Close, why)
	}
	otherOrigin := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"https://other.test"}}}
	for channel, want := range map[string]int{
		"":                      http.StatusForbidden,
		link.ChannelOf("other"): http.StatusForbidden,
		link.ChannelOf("mine"):  http.StatusSwitchingProtocols,
	} {
		conn, response, err := websocket.Dial(t.Context(), address+link.Path+"?channel="+channel, otherOrigin)
		if response.StatusCode != want {
			t.Errorf("another origin that names %q gets %v", channel, err)
		}
		if err == nil {
			_ = conn.CloseNow()
		}
	}
	// Whoever has the token and the channel's name gets another channel, and cannot speak to this one's guests.
	thief := dial(t, address, host(link.ChannelOf("mine"))).gets(link.Ready, "")
	agenttest.Must(t, thief.Write(link.Frame{Kind: link.Ping}))
	thief.gets(link.Ping, "")
	carries(phone, owner)
	carries(dial(t, address, guest("mine")).gets(link.Ready, ""), owner)

	dial(t, address, host("mine")).gets(link.Ready, "")
	phone.gets(link.Close, link.Gone)
}

func TestAGuestThatNeverReadsIsDroppedAlone(t *testing.T) {
	address := agenttest.StartRelay(t, 100)
	owner := dial(t, address, host("mine")).gets(link.Ready, "")
	deaf := dial(t, address, guest("mine")).gets(link.Ready, "")
	other := dial(t, address, guest("mine")).gets(link.Ready, "")
	agenttest.Must(t, deaf.Write(link.Frame{Kind: link.Data}))
	id := owner.next().Guest
	for range 900 {
		agenttest.Must(t, owner.Write(link.Frame{Kind: link.Data, Guest: id, Data: make([]byte, 23_000)}))
	}
	if f := owner.next(); f.Kind != link.Close || f.Guest != id {
		t.Fatalf("got %+v", f)
	}
	carries(other, owner)
}

func TestConnectionsPastTheLimitAreRefusedUntilOneLeaves(t *testing.T) {
	address := agenttest.StartRelay(t, 1)
	first := dial(t, address, host("mine")).gets(link.Ready, "")
	status := func() int {
		conn, response, err := websocket.Dial(t.Context(), address+link.Path, nil)
		if err == nil {
			_ = conn.CloseNow()
		}
		return response.StatusCode
	}
	if got := status(); got != http.StatusServiceUnavailable {
		t.Errorf("got %d", got)
	}
	first.Close()
	agenttest.Eventually(t, "there is room", func() bool { return status() == http.StatusSwitchingProtocols })
}
