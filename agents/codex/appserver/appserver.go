// Package appserver speaks the protocol of Codex's app-server, as WebSocket frames on a Unix socket.
package appserver

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/platform/files"
)

const (
	callTimeout = time.Minute
	dialTimeout = 20 * time.Second
	maxFrame    = 64 << 20
	// backlog is how many of the server's messages can wait for their reader, which may be busy with a call of its own.
	backlog = 4096
)

// A Message is a notification or, if it has an ID, a request from the server.
type Message struct {
	ID     any
	Method string
	Params payload.Fields
}

// A Conn is a connection to a server.
type Conn struct {
	// Messages is closed when the connection is over.
	Messages <-chan Message

	socket  *websocket.Conn
	closed  chan struct{}
	pending sync.Map // from the id of a call to the channel that waits for its answer
}

// Dial connects to the server within ctx, and introduces Skerry to it.
func Dial(ctx context.Context, path string) (*Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		// The socket may be behind a symbolic link whose own path is too long to dial.
		return new(net.Dialer).DialContext(ctx, "unix", files.Resolve(path))
	}}
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: transport}}
	socket, _, err := websocket.Dial(ctx, "ws://localhost/", options)
	if err != nil {
		return nil, serverError(err)
	}
	socket.SetReadLimit(maxFrame)
	messages := make(chan Message, backlog)
	c := &Conn{Messages: messages, socket: socket, closed: make(chan struct{})}
	go c.receive(messages)
	if err := c.initialize(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Conn) initialize(ctx context.Context) error {
	params := payload.Fields{
		"clientInfo":   payload.Fields{"name": "skerry", "version": core.Version},
		"capabilities": payload.Fields{"experimentalApi": true},
	}
	if _, err := c.Call(ctx, "initialize", params); err != nil {
		return err
	}
	return c.send(payload.Fields{"method": "initialized"})
}

func serverError(cause any) error { return core.NewMessage("codex.server", "Cause", cause) }

// Close ends the connection. The server's threads go on.
func (c *Conn) Close() { _ = c.socket.CloseNow() }

func (c *Conn) receive(messages chan<- Message) {
	defer close(messages)
	defer close(c.closed)
	defer c.Close()
	for {
		_, frame, err := c.socket.Read(context.Background())
		if err != nil {
			return
		}
		m, _ := payload.Parse(frame)
		switch {
		case m.Text("method") == "":
			// A message without a method answers a call. The server's own requests have a separate series of ids.
			if waiter, ok := c.pending.LoadAndDelete(m.ID("id")); ok {
				waiter.(chan payload.Fields) <- m
			}
		case len(messages) == backlog:
			return // the reader is too far behind, and a new connection will catch up
		default:
			messages <- Message{ID: m["id"], Method: m.Text("method"), Params: m.Object("params")}
		}
	}
}

func (c *Conn) send(message payload.Fields) error {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	if err := wsjson.Write(ctx, c.socket, message); err != nil {
		return serverError(err)
	}
	return nil
}

// Call calls a method on the server, and returns its result.
func (c *Conn) Call(ctx context.Context, method string, params payload.Fields) (payload.Fields, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	id := core.NewID()
	waiter := make(chan payload.Fields, 1)
	c.pending.Store(id, waiter)
	defer c.pending.Delete(id)
	if err := c.send(payload.Fields{"id": id, "method": method, "params": params}); err != nil {
		return nil, err
	}
	select {
	case answer := <-waiter:
		if refusal := answer.Object("error"); refusal != nil {
			return nil, serverError(refusal.Text("message"))
		}
		return answer.Object("result"), nil
	case <-c.closed:
		return nil, serverError(net.ErrClosed)
	case <-ctx.Done():
		return nil, serverError(ctx.Err())
	}
}

// Answer settles one of the server's requests.
func (c *Conn) Answer(id any, result payload.Fields) error {
	return c.send(payload.Fields{"id": id, "result": result})
}

// Refuse tells the server that one of its requests is not understood.
func (c *Conn) Refuse(id any) error {
	const methodNotFound = -32601 // the code in JSON-RPC
	failure := payload.Fields{"code": methodNotFound, "message": "Skerry cannot answer this request"}
	return c.send(payload.Fields{"id": id, "error": failure})
}
