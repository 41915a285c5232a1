//go:build !js

package socket

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"time"

	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/platform/ipc/listener"
	"skerry/platform/process"
	"skerry/platform/workers"
)

const (
	// openingTime is how long a new connection has to send its first byte, and a hook its whole call.
	openingTime = 5 * time.Second
	// firstRead is the size of a buffer that holds a small call. The rest of a larger call is read
	// straight into its payload.
	firstRead = 1 << 10
	// slowPayload is the size past which decoding may take longer than a hook waits without a heartbeat.
	slowPayload = 256 << 10
)

// Hooks takes the calls of hooks.
type Hooks interface {
	// Take stores what a call says. If the hook is to wait, Take returns a function that blocks until the
	// reply is known or its context ends.
	Take(call hookwire.Call, hookPID int) (await func(context.Context) hookwire.Reply)
	// Answered is called after each call, for work that its hook need not wait for.
	Answered()
	// Responsive reports whether waiting hooks can still expect a reply.
	Responsive() bool
}

// Serve answers hooks and clients until ctx ends. The function hub waits until the core can serve a
// client, and returns nil if the core never will.
func Serve(ctx context.Context, l net.Listener, hooks Hooks, hub func() core.Client) {
	context.AfterFunc(ctx, func() { _ = l.Close() })
	var conns workers.Pool
	defer conns.Close()
	closed := make(chan struct{})
	// The goroutine that accepts a connection also serves it, so that a hook waits for no other goroutine.
	var serveNext func()
	serveNext = func() {
		conn := accept(l)
		if conn == nil {
			close(closed)
			return
		}
		conns.Go(serveNext)
		serveConn(ctx, conn, hooks, hub)
	}
	conns.Go(serveNext)
	<-closed
}

// accept returns the next connection, or nil once the listener is closed.
func accept(l net.Listener) net.Conn {
	for {
		conn, err := l.Accept()
		if err == nil {
			return conn
		}
		if errors.Is(err, net.ErrClosed) {
			return nil
		}
		slog.Warn("cannot accept a connection", "error", err) // the process has run out of descriptors
		time.Sleep(100 * time.Millisecond)
	}
}

// serveConn tells a hook from a client by the first byte, and serves it.
func serveConn(ctx context.Context, conn net.Conn, hooks Hooks, hub func() core.Client) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_ = conn.SetReadDeadline(time.Now().Add(openingTime))
	input := bufio.NewReaderSize(conn, firstRead)
	first, err := input.Peek(1)
	if err != nil {
		return
	}
	pid, _ := listener.PeerPID(conn)
	if first[0] == hookwire.Magic {
		serveHook(conn, input, hooks, pid)
		return
	}
	_ = conn.SetReadDeadline(time.Time{})
	if client := hub(); client != nil {
		ServeClient(core.WithCaller(ctx, callerAt(pid)), input, conn, client, 0)
	}
}

// callerAt describes the local process with this id as a caller.
func callerAt(pid int) core.Caller {
	lineage, err := process.Lineage(pid)
	caller := core.Caller{Name: core.FromSocket, Unidentified: err != nil}
	for _, p := range lineage {
		caller.Lineage = append(caller.Lineage, p.ID)
	}
	return caller
}

func serveHook(conn net.Conn, input io.Reader, hooks Hooks, pid int) {
	call, err := hookwire.ReadCall(input)
	if err != nil {
		slog.Info("a hook's call broke off", "error", err)
		return
	}
	// Calls that queued up while Skerry was frozen would be taken in any order. Their hooks have left, which
	// an empty write finds out, so those calls are dropped as if Skerry had been closed.
	if _, err := conn.Write(nil); err != nil {
		return
	}
	if len(call.Payload) > slowPayload && hooks.Responsive() {
		_ = hookwire.WriteHeartbeat(conn)
	}
	defer hooks.Answered()
	await := hooks.Take(call, pid)
	if await == nil {
		_ = hookwire.WriteReply(conn, hookwire.Reply{})
		return
	}

	awaitReply(conn, input, hooks, await)
}

// awaitReply sends a hook heartbeats until await returns its reply, or the hook leaves.
func awaitReply(conn net.Conn, input io.Reader, hooks Hooks, await func(context.Context) hookwire.Reply) {
	ctx, hookLeft := context.WithCancel(context.Background())
	defer hookLeft()
	_ = conn.SetReadDeadline(time.Time{})
	go func() {
		_, _ = io.Copy(io.Discard, input)
		hookLeft()
	}()
	replies := make(chan hookwire.Reply, 1)
	go func() { replies <- await(ctx) }()

	// A heartbeat that cannot be written means a hook that has left, which the read above notices.
	_ = hookwire.WriteHeartbeat(conn)
	heartbeat := time.NewTicker(hookwire.HeartbeatEvery)
	defer heartbeat.Stop()
	for {
		select {
		case reply := <-replies:
			if ctx.Err() != nil {
				return
			}
			_ = hookwire.WriteReply(conn, reply)
			return
		case <-heartbeat.C:
			if hooks.Responsive() {
				_ = hookwire.WriteHeartbeat(conn)
			}
		}
	}
}

// Dial connects to the core at path, or fails with [core.ErrNotRunning].
func Dial(path string) (*Client, error) {
	return NewClient(func() (io.ReadWriteCloser, error) { return listener.Dial(path) })
}
