package agenttest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Command returns a command that runs in the box. A name that begins with "skerry" means a program in [Bin].
func (b *Box) Command(name string, args ...string) *exec.Cmd {
	if strings.HasPrefix(name, "skerry") {
		name = filepath.Join(Bin(), name)
	}
	command := exec.Command(name, args...)
	command.Dir = b.Home
	command.Env = b.Env
	command.WaitDelay = time.Second
	return command
}

// A Result holds what a program printed and its exit status.
type Result struct {
	Out, Err string
	Status   int
}

// Run runs a program to its end.
func (b *Box) Run(name string, args ...string) Result {
	b.T.Helper()
	return b.Start(b.Command(name, args...)).Wait()
}

// Succeed runs a program that must succeed, and returns its output.
func (b *Box) Succeed(name string, args ...string) string {
	b.T.Helper()
	result := b.Run(name, args...)
	if result.Status != 0 {
		b.T.Fatalf("%s %q: %+v", name, args, result)
	}
	return result.Out
}

// A Process is a program that a test has started. It is killed when the test ends.
type Process struct {
	*os.Process
	t        testing.TB
	out, err lockedBuffer
	done     chan struct{}
	status   int
}

// Start starts a command and collects its output.
func (b *Box) Start(command *exec.Cmd) *Process {
	b.T.Helper()
	p := &Process{t: b.T, done: make(chan struct{})}
	command.Stdout = &p.out
	command.Stderr = &p.err
	Must(b.T, command.Start())
	p.Process = command.Process
	go func() {
		defer close(p.done)
		if exit, ok := errors.AsType[*exec.ExitError](command.Wait()); ok {
			p.status = exit.ExitCode()
		}
	}()
	b.T.Cleanup(func() {
		_ = p.Signal(syscall.SIGTERM)
		select {
		case <-p.done:
		case <-time.After(3 * time.Second):
			_ = p.Kill()
			<-p.done
		}
	})
	return p
}

// Output returns what the process has printed so far.
func (p *Process) Output() string { return p.out.String() }

// awaitLine waits until the process has printed a whole line, and returns its output without the space around it.
func (p *Process) awaitLine(what string) string {
	p.t.Helper()
	Eventually(p.t, what, func() bool { return strings.HasSuffix(p.Output(), "\n") })
	return strings.TrimSpace(p.Output())
}

// Ended reports whether the process has exited.
func (p *Process) Ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Wait waits for the process to exit, and fails the test after [Patience].
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(Patience):
		_ = p.Signal(syscall.SIGQUIT) // a Go program then says where each goroutine is
		time.Sleep(time.Second)
		p.t.Fatalf("process %d hangs; it has said %q %s", p.Pid, p.out.String(), p.err.String())
	}
	return Result{Out: p.out.String(), Err: p.err.String(), Status: p.status}
}

// Stop sends a signal and waits for the process to exit.
func (p *Process) Stop(signal os.Signal) Result {
	p.t.Helper()
	Must(p.t, p.Signal(signal))
	return p.Wait()
}

// A lockedBuffer can be read while a process writes to it.
type lockedBuffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}
