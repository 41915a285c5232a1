package socket_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/adapter/hookwire"
	"skerry/core/remote/socket"
	"skerry/platform/ipc/listener"
)

// timeout is how long a test waits for something that should happen at once.
const timeout = 20 * time.Second

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// receive returns a channel's next value, or the zero value once the channel is closed.
func receive[T any](t *testing.T, what string, values <-chan T) T {
	t.Helper()
	select {
	case value := <-values:
		return value
	case <-time.After(timeout):
		t.Fatalf("timed out waiting for %s", what)
		panic("unreachable")
	}
}

// A pending is a call that has reached the fake, and waits until the test answers it or its context ends.
type pending struct {
	ctx    context.Context
	value  any // the command, query, audience or hook's call
	pid    int // the process of a hook
	answer chan any
}

// A fake stands for the hub and for the intake of hooks. It hands each call to the test.
type fake struct {
	calls    chan pending
	answered chan struct{}
}

// await hands a call to the test, and returns the test's answer. An answer that is an error is returned as one.
func (f *fake) await(ctx context.Context, value any, pid int) (any, error) {
	call := pending{ctx: ctx, value: value, pid: pid, answer: make(chan any, 1)}
	f.calls <- call
	select {
	case answer := <-call.answer:
		err, _ := answer.(error)
		return answer, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (f *fake) Send(ctx context.Context, command core.Command) error {
	_, err := f.await(ctx, command, 0)
	return err
}

func (f *fake) Ask(ctx context.Context, query core.Query, answer any) error {
	value, err := f.await(ctx, query, 0)
	if err == nil {
		reflect.ValueOf(answer).Elem().Set(reflect.ValueOf(value))
	}
	return err
}

// Watch takes a channel of snapshots as the test's answer, and closes that channel when ctx ends.
func (f *fake) Watch(ctx context.Context, as core.Audience) (<-chan core.Snapshot, error) {
	value, err := f.await(ctx, as, 0)
	if err != nil {
		return nil, err
	}
	snapshots := value.(chan core.Snapshot)
	context.AfterFunc(ctx, func() { close(snapshots) })
	return snapshots, nil
}

func (f *fake) Open(ctx context.Context, session string, _ core.Size) (core.Stream, error) {
	value, err := f.await(ctx, session, 0)
	stream, _ := value.(core.Stream)
	return stream, err
}

// Take lets a hook go at once, unless its event is "wait".
func (f *fake) Take(call hookwire.Call, pid int) func(context.Context) hookwire.Reply {
	if call.Event != "wait" {
		f.calls <- pending{value: call, pid: pid}
		return nil
	}
	return func(ctx context.Context) hookwire.Reply {
		value, _ := f.await(ctx, call, pid)
		reply, _ := value.(hookwire.Reply)
		return reply
	}
}

func (f *fake) Answered() { f.answered <- struct{}{} }

func (f *fake) Responsive() bool { return true }

// A server is a socket in a temporary folder, with a fake behind it.
type server struct {
	*fake
	t    *testing.T
	path string
	stop context.CancelFunc
}

func startServer(t *testing.T) *server {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	s := &server{
		fake: &fake{calls: make(chan pending, 16), answered: make(chan struct{}, 16)},
		t:    t,
		path: filepath.Join(t.TempDir(), "skerry.sock"),
		stop: stop,
	}
	l, err := listener.Listen(s.path)
	must(t, err)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		socket.Serve(ctx, l, s.fake, func() core.Client { return s.fake })
	}()
	t.Cleanup(func() { receive(t, "the server to stop", stopped) })
	return s
}

// next returns the next call that reaches the fake.
func (s *server) next() pending {
	s.t.Helper()
	return receive(s.t, "a call", s.calls)
}

func (s *server) client() *socket.Client {
	s.t.Helper()
	client, err := socket.Dial(s.path)
	must(s.t, err)
	s.t.Cleanup(func() { _ = client.Close() })
	return client
}

// dial returns a bare connection, for a hook or for lines that the test writes itself.
func (s *server) dial() net.Conn {
	s.t.Helper()
	conn, err := listener.Dial(s.path)
	must(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	must(s.t, conn.SetDeadline(time.Now().Add(timeout)))
	return conn
}

// watch starts a watch whose first snapshot is first. It returns the fake's call and the channels at both ends.
func (s *server) watch(ctx context.Context, first core.Snapshot) (pending, chan<- core.Snapshot, <-chan core.Snapshot) {
	s.t.Helper()
	client := s.client()
	var received <-chan core.Snapshot
	result := inBackground(func() (err error) {
		received, err = client.Watch(ctx, core.Person)
		return err
	})
	sent := make(chan core.Snapshot, 1)
	sent <- first
	call := s.next()
	call.answer <- sent
	must(s.t, receive(s.t, "the watch to start", result))
	return call, sent, received
}

// hangsUp checks that the server closes conn without a reply and without calling the fake, and still serves others.
func (s *server) hangsUp(conn net.Conn) {
	s.t.Helper()
	data, err := io.ReadAll(conn) // a hang-up with unread input may show as an error
	if len(data) > 0 || errors.Is(err, os.ErrDeadlineExceeded) || len(s.calls) > 0 {
		s.t.Fatalf("the server answered %q (%v), and passed on %d calls", data, err, len(s.calls))
	}
	result := send(s.t.Context(), s.client(), core.Allow{Request: "next"})
	s.next().answer <- nil
	must(s.t, receive(s.t, "another client's reply", result))
}

func inBackground(call func() error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- call() }()
	return result
}

func send(ctx context.Context, client core.Client, action core.Action) <-chan error {
	return inBackground(func() error { return core.Do(ctx, client, action) })
}

func TestAHookThatNeedNotWaitGetsTheNeutralReply(t *testing.T) {
	s := startServer(t)
	conn := s.dial()
	call := hookwire.Call{
		Agent:   "some-agent",
		Event:   "stop",
		Env:     map[string]string{"TMUX_PANE": "%1"},
		Payload: []byte(strings.Repeat("larger than the first read ", 200)),
	}
	must(t, hookwire.WriteCall(conn, call))
	reply, err := hookwire.ReadReply(conn, func() { t.Error("a hook that need not wait got a heartbeat") })
	if err != nil || len(reply.Output) > 0 || reply.Status != 0 {
		t.Errorf("the reply is %+v: %v", reply, err)
	}
	if taken := s.next(); !reflect.DeepEqual(taken.value, call) || taken.pid != os.Getpid() {
		t.Errorf("process %d made the call %+v", taken.pid, taken.value)
	}
	receive(t, "Answered", s.answered)
}

func TestAWaitingHookGetsHeartbeatsUntilItsReply(t *testing.T) {
	s := startServer(t)
	conn := s.dial()
	must(t, hookwire.WriteCall(conn, hookwire.Call{Event: "wait"}))
	call := s.next()
	want := hookwire.Reply{Output: []byte("no"), Status: 2}
	heartbeats := 0
	reply, err := hookwire.ReadReply(conn, func() {
		heartbeats++
		if heartbeats == 2 {
			call.answer <- want
		}
	})
	if err != nil || !reflect.DeepEqual(reply, want) {
		t.Errorf("after %d heartbeats the reply is %+v: %v", heartbeats, reply, err)
	}
}

func TestAHookThatLeavesEndsItsWait(t *testing.T) {
	s := startServer(t)
	conn := s.dial()
	must(t, hookwire.WriteCall(conn, hookwire.Call{Event: "wait"}))
	call := s.next()
	must(t, call.ctx.Err())
	must(t, conn.Close())
	receive(t, "the wait to end", call.ctx.Done())
	receive(t, "Answered", s.answered)
}

func TestACommandArrivesWholeWithItsCaller(t *testing.T) {
	s := startServer(t)
	client := s.client()
	command := core.Command{ID: "c1", Action: core.Deny{Request: "r1", Reason: "two\nlines"}, Via: core.ViaIsland}
	result := inBackground(func() error { return client.Send(t.Context(), command) })
	call := s.next()
	if call.value != command {
		t.Errorf("the hub got %+v", call.value)
	}
	caller := core.CallerOf(call.ctx)
	if caller.Name != core.FromSocket || caller.Unidentified || caller.LocalOnly {
		t.Errorf("the caller is %+v", caller)
	}
	if len(caller.Lineage) == 0 || caller.Lineage[0].PID != os.Getpid() {
		t.Errorf("the caller's processes are %+v", caller.Lineage)
	}
	call.answer <- nil
	must(t, receive(t, "the reply", result))
}

func TestOverlappingCallsEachGetTheirOwnReply(t *testing.T) {
	s := startServer(t)
	client := s.client()
	sent := send(t.Context(), client, core.Allow{Request: "r1"})
	command := s.next()

	var session core.Session
	query := core.FindSession{Session: "abc"}
	asked := inBackground(func() error { return client.Ask(t.Context(), query, &session) })
	call := s.next()
	if call.value != query {
		t.Errorf("the hub got %+v", call.value)
	}
	call.answer <- core.Session{ID: "abcdef"}
	must(t, receive(t, "the answer", asked))
	if session.ID != "abcdef" {
		t.Errorf("the answer is %+v", session)
	}

	command.answer <- core.ErrSettled
	if err := receive(t, "the reply", sent); !errors.Is(err, core.ErrSettled) {
		t.Errorf("the command gives %v", err)
	}
}

func TestCancellingACallEndsOnlyThatCallInTheHub(t *testing.T) {
	s := startServer(t)
	client := s.client()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelled := send(ctx, client, core.Allow{Request: "r1"})
	first := s.next()
	kept := send(t.Context(), client, core.Allow{Request: "r2"})
	second := s.next()

	cancel()
	if err := receive(t, "the cancelled call", cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("the cancelled call gives %v", err)
	}
	receive(t, "the hub's call to end", first.ctx.Done())
	must(t, second.ctx.Err())
	second.answer <- nil
	must(t, receive(t, "the other call", kept))
}

func TestAnotherMachinesCommandOutlivesItsConnectionAndItsQueryDoesNot(t *testing.T) {
	s := startServer(t)
	client := s.client()
	client.LocalOnly = true
	send(t.Context(), client, core.Allow{Request: "r1"})
	command := s.next()
	defer close(command.answer)
	inBackground(func() error { return client.Ask(t.Context(), core.MayChange{}, new(bool)) })
	query := s.next()

	must(t, client.Close())
	receive(t, "the query to end", query.ctx.Done())
	if caller := core.CallerOf(command.ctx); command.ctx.Err() != nil || !caller.LocalOnly {
		t.Errorf("the command of %+v has ended with %v", caller, command.ctx.Err())
	}
}

func TestAWatchRebuildsEachSnapshotUntilItIsCancelled(t *testing.T) {
	s := startServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	kept := core.Session{ID: "kept", Result: "unchanged"}
	call, sent, received := s.watch(ctx, core.Snapshot{Sessions: []core.Session{{ID: "gone"}, kept, {ID: "changed"}}})
	if call.value != core.Person {
		t.Errorf("the audience is %v", call.value)
	}
	shows := func(want ...string) {
		t.Helper()
		var got []string
		for _, session := range receive(t, "a snapshot", received).Sessions {
			got = append(got, session.ID+":"+session.Result)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the sessions are %q, not %q", got, want)
		}
	}
	shows("gone:", "kept:unchanged", "changed:")
	sent <- core.Snapshot{Sessions: []core.Session{{ID: "changed", Result: "done"}, {ID: "new"}, kept}}
	shows("changed:done", "new:", "kept:unchanged")

	cancel()
	receive(t, "the hub's watch to end", call.ctx.Done())
	shows() // the channel is closed
}

func TestARefusedWatchReturnsTheHubsError(t *testing.T) {
	s := startServer(t)
	client := s.client()
	result := inBackground(func() error {
		_, err := client.Watch(t.Context(), core.Program)
		return err
	})
	s.next().answer <- core.ErrFromAgent
	if err := receive(t, "the refusal", result); !errors.Is(err, core.ErrFromAgent) {
		t.Errorf("the watch gives %v", err)
	}
}

func TestAClientLearnsThatTheCoreHasStopped(t *testing.T) {
	s := startServer(t)
	_, _, received := s.watch(t.Context(), core.Snapshot{HistoryVersion: 1})
	receive(t, "the first snapshot", received)
	client := s.client()
	client.LocalOnly = true // so that the command is still waiting when the connection closes
	result := send(t.Context(), client, core.Allow{Request: "r1"})
	defer close(s.next().answer)

	s.stop()
	if err := receive(t, "the call to fail", result); !errors.Is(err, core.ErrNotRunning) {
		t.Errorf("the call gives %v", err)
	}
	if last := receive(t, "the watch to end", received); last.HistoryVersion != 0 {
		t.Errorf("the watch went on with %+v", last)
	}
	if _, err := socket.Dial(filepath.Join(t.TempDir(), "none.sock")); !errors.Is(err, core.ErrNotRunning) {
		t.Errorf("dialling where nothing listens gives %v", err)
	}
}

// A terminal is a stream whose other end the test holds.
type terminal struct {
	net.Conn
	sizes chan core.Size
}

func (t terminal) Resize(size core.Size) error {
	t.sizes <- size
	return nil
}

func TestATerminalCarriesOutputKeysAndSizes(t *testing.T) {
	s := startServer(t)
	client := s.client()
	var stream core.Stream
	opened := inBackground(func() (err error) {
		stream, err = client.Open(t.Context(), "abc", core.Size{Columns: 80, Rows: 24})
		return err
	})
	near, program := net.Pipe()
	must(t, program.SetDeadline(time.Now().Add(timeout)))
	sizes := make(chan core.Size, 1)
	s.next().answer <- terminal{Conn: near, sizes: sizes}
	must(t, receive(t, "the terminal", opened))
	defer stream.Close()

	size := core.Size{Columns: 100, Rows: 30}
	must(t, stream.Resize(size))
	_, err := io.WriteString(stream, "ls\r")
	must(t, err)
	keys, err := bufio.NewReader(program).ReadString('\r')
	if got := receive(t, "the size", sizes); keys != "ls\r" || got != size {
		t.Errorf("the program got %q and %+v: %v", keys, got, err)
	}
	_, err = io.WriteString(program, "\x1b[1mfile")
	must(t, errors.Join(err, program.Close()))
	if output, err := io.ReadAll(stream); string(output) != "\x1b[1mfile" {
		t.Errorf("the output is %q: %v", output, err)
	}
}

func TestAClientRefusesACallThatIsTooLargeAndGoesOn(t *testing.T) {
	s := startServer(t)
	client := s.client()
	tooLarge := send(t.Context(), client, core.Deny{Reason: strings.Repeat("x", 512<<10)})
	if err := receive(t, "the refusal", tooLarge); !errors.Is(err, core.NewMessage("error.callTooLarge")) {
		t.Errorf("the call gives %v", err)
	}
	fits := core.Deny{Reason: strings.Repeat("x", 511<<10)}
	result := send(t.Context(), client, fits)
	call := s.next()
	if call.value.(core.Command).Action != fits {
		t.Error("the next call to reach the hub is not the one that fits")
	}
	call.answer <- nil
	must(t, receive(t, "the reply", result))
}

func TestTheServerHangsUpOnALineOverOneMegabyte(t *testing.T) {
	s := startServer(t)
	conn := s.dial()
	line := `{"n":1,"verb":"send","name":"deny","body":{"reason":"` + strings.Repeat("x", 1<<20) + `"}}` + "\n"
	_, _ = io.WriteString(conn, line) // the server may hang up before the line's end
	s.hangsUp(conn)
}

func TestTheServerHangsUpOnBadJSON(t *testing.T) {
	s := startServer(t)
	const good = `{"n":2,"verb":"send","name":"allow","body":{}}`
	for _, bad := range []string{`{"n":1,`, `hello`, `[]`, `{"n":"one"}`} {
		conn := s.dial()
		_, err := io.WriteString(conn, bad+"\n"+good+"\n")
		must(t, err)
		s.hangsUp(conn)
	}
}

func TestAnUnknownOrMalformedCallGetsAnErrorAndTheConnectionGoesOn(t *testing.T) {
	s := startServer(t)
	conn := s.dial()
	replies := bufio.NewReader(conn)
	unsupported := func(number, name string) string {
		return `{"n":` + number + `,"error":{"key":"error.unsupported","values":{"Name":"` + name + `"}}}`
	}
	for _, c := range []struct{ call, want string }{
		{`{"n":1,"verb":"dance"}`, unsupported("1", "dance")},
		{`{"n":2,"verb":"send","name":"no-action","body":{}}`, unsupported("2", "no-action")},
		{`{"n":3,"verb":"ask","name":"no-query","body":{}}`, unsupported("3", "no-query")},
		{`{"n":4,"verb":"send","name":"allow","body":[]}`, `{"n":4,"error":{"key":"error.other"`},
		// Cancelling a call that is not open gets no reply, so the next reply is the next call's.
		{`{"n":99,"verb":"cancel"}` + "\n" + `{"n":5,"verb":"dance"}`, unsupported("5", "dance")},
	} {
		_, err := io.WriteString(conn, c.call+"\n")
		must(t, err)
		reply, err := replies.ReadString('\n')
		if !strings.HasPrefix(reply, c.want) {
			t.Errorf("%s gets %q: %v", c.call, reply, err)
		}
	}
	if len(s.calls) > 0 {
		t.Errorf("the hub got %+v", s.next().value)
	}
}
