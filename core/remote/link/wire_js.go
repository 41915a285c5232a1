package link

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall/js"

	"skerry/core"
)

// socketOpen is the readyState of an open WebSocket.
const socketOpen = 1

// A Wire is the browser's WebSocket. The WebSocket library would bring in net/http, which is too large
// for a page's first load.
type Wire struct {
	socket js.Value
	texts  chan string
	closed chan struct{}
	// Close ends the connection at once.
	Close func()
}

func origin() string { return js.Global().Get("location").Get("origin").String() }

func isOwn(address string) bool { return strings.HasPrefix(address+"/", origin()+"/") }

// InOrder gives a workstation's routes in the order in which to try them. A page keeps to its own address if that is
// one of them, since browsers ask the user before they let a page into the local network.
func InOrder(routes []Route) []Route {
	own := slices.DeleteFunc(slices.Clone(routes), func(route Route) bool { return !isOwn(route.Address) })
	if len(own) > 0 {
		return own
	}
	return routes
}

// newSocket opens a WebSocket. The browser refuses at once if a secure page asks for an insecure address.
func newSocket(address, channel string) (socket js.Value, err error) {
	defer func() {
		if recover() != nil {
			err = core.NewMessage("web.insecure", "Address", address)
		}
	}()
	target := "ws" + strings.TrimPrefix(address, "http") + Path
	if !isOwn(address) {
		target += "?" + ChannelParameter + "=" + url.QueryEscape(channel)
	}
	return js.Global().Get("WebSocket").New(target), nil
}

func dialWire(ctx context.Context, address string, first Frame, _ bool) (Wire, error) {
	socket, err := newSocket(address, first.Channel)
	if err != nil {
		return Wire{}, err
	}
	opened := make(chan struct{})
	w := Wire{socket: socket, texts: make(chan string, 2*MaxInFlight), closed: make(chan struct{})}
	handlers := map[string]js.Func{}
	w.Close = sync.OnceFunc(func() {
		for event, handler := range handlers {
			socket.Set(event, nil)
			handler.Release()
		}
		socket.Call("close")
		close(w.closed)
	})
	on := func(event string, handle func(js.Value)) {
		handlers[event] = js.FuncOf(func(_ js.Value, args []js.Value) any {
			handle(args[0])
			return nil
		})
		socket.Set(event, handlers[event])
	}
	on("onopen", func(js.Value) { close(opened) })
	on("onclose", func(js.Value) { w.Close() })
	on("onmessage", func(event js.Value) {
		select {
		case w.texts <- event.Get("data").String():
		default:
			w.Close()
		}
	})
	select {
	case <-opened:
		return w, nil
	case <-w.closed:
	case <-ctx.Done():
		w.Close()
	}
	return Wire{}, core.NewMessage("web.unreachable", "Address", address)
}

// Read returns the next frame. The connection closes when ctx ends.
func (w Wire) Read(ctx context.Context) (Frame, error) {
	select {
	case text := <-w.texts:
		return Parse([]byte(text))
	case <-w.closed:
	case <-ctx.Done():
		w.Close()
	}
	if len(w.texts) > 0 {
		return Parse([]byte(<-w.texts))
	}
	return Frame{}, Gone
}

// Write sends a frame. The channel's window bounds what the browser has to hold.
func (w Wire) Write(f Frame) error {
	if w.socket.Get("readyState").Int() != socketOpen {
		return Gone
	}
	text, _ := json.Marshal(f)
	w.socket.Call("send", string(text))
	return nil
}
