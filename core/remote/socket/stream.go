package socket

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"slices"

	"skerry/core"
)

// A terminal has a connection of its own. After the reply to its call, its output comes as it is, and what goes to it as a line for each input.
type terminalInput struct {
	Keys []byte    `json:"keys,omitempty"`
	Size core.Size `json:"size,omitzero"`
}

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
	var line []byte
	var r reply
	err = s.out.send(call{Verb: verbOpen, Name: session, Body: body, LocalOnly: c.LocalOnly})
	if err == nil {
		line, err = s.ReadBytes('\n')
	}
	if err != nil || json.Unmarshal(line, &r) != nil {
		r.Error = core.ErrNotRunning
	}
	if r.Error != nil {
		_ = conn.Close()
		return nil, r.Error
	}
	return s, nil
}

type stream struct {
	*bufio.Reader
	io.Closer
	out sender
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

func serveTerminal(ctx context.Context, c call, lines *bufio.Scanner, conn io.WriteCloser, hub core.Client) {
	var size core.Size
	_ = json.Unmarshal(c.Body, &size) // it is bounded anyway
	terminal, err := hub.Open(ctx, c.Name, size)
	_ = (&sender{to: conn}).send(reply{Error: core.MessageOf(err)})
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
	for err == nil && lines.Scan() {
		var in terminalInput
		err = json.Unmarshal(lines.Bytes(), &in)
		if err == nil && in.Size != (core.Size{}) {
			err = terminal.Resize(in.Size)
		} else if err == nil {
			_, err = terminal.Write(in.Keys)
		}
	}
}
