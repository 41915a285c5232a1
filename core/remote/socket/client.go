package socket

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"sync"

	"skerry/core"
)

// maxReply is the longest line that a client reads. It is more than the longest list of changes or diff.
const maxReply = 256 << 20

// A Client is a [core.Client] whose hub is in another process.
type Client struct {
	// LocalOnly leaves out the machines that the hub has joined. Set it before the first call.
	LocalOnly bool

	dial   func() (io.ReadWriteCloser, error)
	conn   io.ReadWriteCloser
	out    sender
	closed chan struct{}

	mu         sync.Mutex
	lastNumber uint64
	pending    map[uint64]func(reply)
}

// NewClient returns a client that uses dial for its connections, which must reach [ServeClient]. It fails
// with [core.ErrNotRunning].
func NewClient(dial func() (io.ReadWriteCloser, error)) (*Client, error) {
	conn, err := dial()
	if err != nil {
		return nil, core.ErrNotRunning
	}
	c := &Client{
		dial:    dial,
		conn:    conn,
		out:     sender{to: conn},
		closed:  make(chan struct{}),
		pending: map[uint64]func(reply){},
	}
	go c.receive()
	return c, nil
}

// Close ends the connection, and with it every watch.
func (c *Client) Close() error { return c.conn.Close() }

// Send implements [core.Client].
func (c *Client) Send(ctx context.Context, command core.Command) error {
	request := call{Verb: verbSend, Name: command.Action.ActionName(), Command: command.ID, Via: command.Via}
	var nothing any
	return c.exchange(ctx, request, command.Action, &nothing)
}

// Ask implements [core.Client].
func (c *Client) Ask(ctx context.Context, query core.Query, answer any) error {
	return c.exchange(ctx, call{Verb: verbAsk, Name: query.QueryName()}, query, answer)
}

// exchange makes a call that has one reply, and decodes the reply's body into answer.
func (c *Client) exchange(ctx context.Context, request call, body, answer any) (err error) {
	request.Body, err = json.Marshal(body)
	if err != nil {
		return err
	}
	if len(request.Body) > maxCall/2 {
		return core.NewMessage("error.callTooLarge")
	}
	replies := make(chan reply, 1)
	finish := c.begin(request, func(r reply) { core.SendLatest(replies, r) })
	defer func() { finish(ctx.Err() != nil) }()
	var r reply
	select {
	case r = <-replies:
	case <-ctx.Done():
		return ctx.Err()
	case <-c.closed:
		if len(replies) == 0 {
			return core.ErrNotRunning
		}
		r = <-replies
	}
	if r.Error != nil {
		return r.Error
	}
	return json.Unmarshal(r.Body, answer)
}

// begin sends a call, and passes its replies to take until finish is called. If the call cannot be
// written, begin closes the connection, which the caller then notices.
func (c *Client) begin(request call, take func(reply)) (finish func(cancel bool)) {
	c.mu.Lock()
	c.lastNumber++
	request.Number = c.lastNumber
	request.LocalOnly = c.LocalOnly
	c.pending[request.Number] = take
	c.mu.Unlock()
	if c.out.send(request) != nil {
		_ = c.conn.Close()
	}
	return func(cancel bool) {
		c.mu.Lock()
		delete(c.pending, request.Number)
		c.mu.Unlock()
		if cancel {
			_ = c.out.send(call{Number: request.Number, Verb: verbCancel})
		}
	}
}

// receive passes each reply to its pending call, until the connection ends.
func (c *Client) receive() {
	defer close(c.closed)
	lines := bufio.NewScanner(c.conn)
	lines.Buffer(nil, maxReply)
	for lines.Scan() {
		var r reply
		if json.Unmarshal(lines.Bytes(), &r) != nil {
			return
		}
		c.mu.Lock()
		if take, ok := c.pending[r.Number]; ok {
			take(r)
		}
		c.mu.Unlock()
	}
}
