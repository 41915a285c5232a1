//go:build !js

package link

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/coder/websocket"

	"skerry/core"
)

// A Wire is a WebSocket that carries frames.
type Wire struct{ conn *websocket.Conn }

// NewWire returns a Wire that takes over conn.
func NewWire(conn *websocket.Conn) Wire {
	conn.SetReadLimit(MaxFrame)
	return Wire{conn}
}

var withoutProxy = &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{}}}

// InOrder gives a workstation's routes in the order in which to try them.
func InOrder(routes []Route) []Route { return routes }

// dialWire opens the WebSocket at an address. A local address is dialled without a proxy.
func dialWire(ctx context.Context, address string, _ Frame, local bool) (Wire, error) {
	var options *websocket.DialOptions
	if local {
		options = withoutProxy
	}
	conn, response, err := websocket.Dial(ctx, address+Path, options)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	switch {
	case err == nil:
		return NewWire(conn), nil
	case response == nil:
		return Wire{}, core.NewMessage("link.unreachable", "Address", address, "Cause", err)
	case response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusServiceUnavailable:
		return Wire{}, Full
	}
	return Wire{}, core.NewMessage("link.notARelay", "Address", address, "Status", response.StatusCode)
}

// Read returns the next frame. The connection closes when ctx ends.
func (w Wire) Read(ctx context.Context) (Frame, error) {
	kind, text, err := w.conn.Read(ctx)
	switch {
	case errors.Is(err, websocket.ErrMessageTooBig) || websocket.CloseStatus(err) == websocket.StatusMessageTooBig:
		return Frame{}, Oversized
	case err != nil:
		return Frame{}, Gone
	case kind != websocket.MessageText:
		return Frame{}, Malformed
	}
	return Parse(text)
}

// Write sends a frame, and is safe for use by several goroutines. A write that takes too long ends the connection.
func (w Wire) Write(f Frame) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTime)
	defer cancel()
	text, _ := json.Marshal(f)
	if w.conn.Write(ctx, websocket.MessageText, text) != nil {
		return Gone
	}
	return nil
}

// Close ends the connection at once.
func (w Wire) Close() { _ = w.conn.CloseNow() }
