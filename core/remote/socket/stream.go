package socket

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"slices"

	"skerry/core"
)

// terminalInput is one line that a client sends to a terminal: keys, or a new size. A terminal has a
// connection of its own, on which its raw output follows the reply to the opening call.
type terminalInput struct {
	Keys []byte    `json:"keys,omitempty"`
	Size core.Size `json:"size,omitzero"`
}

// maxKeys is the most bytes of keys that one line carries.
const maxKeys = 64 << 10

// Open implements [core.Client].
func (c *Client) Open(ctx context.Context, session string, size core.Size) (core.Stream, error) {
	conn, err := c.dial()
	if err != nil {
		return nil, core.ErrNotRunning
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	s := &stream{Reader: bufio.NewReader(conn), Closer: conn, out: sender{to: conn}}
	body, _ := json.Marshal(size)
	if err := s.open(call{Verb: verbOpen, Name: session, Body: body, LocalOnly: c.LocalOnly}); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return s, nil
}

// A stream is the client's end of a terminal's connection.
type stream struct {
	*bufio.Reader
	io.Closer
	out sender
}

// open sends the opening call, and reads its reply.
func (s *stream) open(request call) error {
	if s.out.send(request) != nil {
		return core.ErrNotRunning
	}
	line, err := s.ReadBytes('\n')
	var r reply
	if err != nil || json.Unmarshal(line, &r) != nil {
		return core.ErrNotRunning
	}
	if r.Error != nil {
		return r.Error
	}
	return nil
}

func (s *stream) Write(keys []byte) (int, error) {
	for part := range slices.Chunk(keys, maxKeys) {
		if err := s.out.send(terminalInput{Keys: part}); err != nil {
			return 0, err
		}
	}
	return len(keys), nil
}

func (s *stream) Resize(size core.Size) error { return s.out.send(terminalInput{Size: size}) }

// serveTerminal opens a session's terminal, and connects it to conn until either of them ends.
func serveTerminal(ctx context.Context, c call, lines *bufio.Scanner, conn io.WriteCloser, hub core.Client) {
	var size core.Size
	_ = json.Unmarshal(c.Body, &size) // any size is brought within bounds later
	terminal, err := hub.Open(ctx, c.Name, size)
	out := sender{to: conn}
	_ = out.send(reply{Error: core.MessageOf(err)})
	if err != nil {
		return
	}
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		defer conn.Close()
		_, _ = io.Copy(conn, terminal)
	}()
	defer func() { <-copied }()
	defer terminal.Close()
	defer context.AfterFunc(ctx, func() { _ = terminal.Close() })()
	for lines.Scan() {
		if applyInput(terminal, lines.Bytes()) != nil {
			return
		}
	}
}

// applyInput passes one line of [terminalInput] on to a terminal.
func applyInput(terminal core.Stream, line []byte) error {
	var input terminalInput
	if err := json.Unmarshal(line, &input); err != nil {
		return err
	}
	if input.Size != (core.Size{}) {
		return terminal.Resize(input.Size)
	}
	_, err := terminal.Write(input.Keys)
	return err
}
