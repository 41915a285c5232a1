package agenttest

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/adapter"
)

// Patience is how long a test waits for something that should happen. It guards against hangs and measures nothing.
const Patience = 60 * time.Second

// A Box is a throwaway user: a home with a space in its name, and next to no environment.
type Box struct {
	T    testing.TB
	Home string
	Env  []string
	// Wires are those of a core that runs inside the test.
	Wires map[core.ChatFormat]adapter.ChatAPI
}

// NewBox makes a box that lasts as long as the test.
func NewBox(t testing.TB) *Box {
	t.Helper()
	top, err := os.MkdirTemp("/tmp", "box") // short, for the sake of sockets
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(top) })
	b := &Box{T: t, Home: filepath.Join(top, "my home")}
	run := filepath.Join(top, "run")
	tools := filepath.Join(top, "tools")
	for _, dir := range []string{b.Home, run, tools} {
		Must(t, os.Mkdir(dir, 0o700))
	}
	// Only these, so that no agent installed on this machine is found, let alone run.
	for _, name := range strings.Fields("sh bash env cat sleep touch true echo head git tmux node setsid ps sed basename dirname uname") {
		if path, err := exec.LookPath(name); err == nil {
			Must(t, os.Symlink(path, filepath.Join(tools, name)))
		}
	}
	// The system's login files would put this machine's own programs back on the PATH.
	shell := filepath.Join(run, "bash")
	Must(t, os.WriteFile(shell, []byte("#!/bin/sh\nexec /bin/bash --noprofile \"$@\"\n"), 0o700))
	t.Cleanup(b.endTerminals)
	b.Env = []string{
		"HOME=" + b.Home, "PATH=" + Bin() + ":" + tools, "XDG_RUNTIME_DIR=" + run, "TMPDIR=" + run, "TMUX_TMPDIR=" + run,
		"USER=dev", "SHELL=" + shell, "LANG=C.UTF-8", "TERM=xterm-256color",
	}
	return b
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until holds is true.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	start := time.Now()
	for !holds() {
		waited := time.Since(start)
		if waited > Patience {
			t.Fatalf("gave up waiting until %s", what)
		}
		// Many checks start a program, and would take the CPU from a slow agent if they kept their first pace.
		time.Sleep(min(5*time.Millisecond+waited/5, 120*time.Millisecond))
	}
}

// Path gives a path in the home.
func (b *Box) Path(name string) string { return filepath.Join(b.Home, name) }

// Write puts a file in the home.
func (b *Box) Write(name, content string) {
	b.T.Helper()
	Must(b.T, os.MkdirAll(filepath.Dir(b.Path(name)), 0o700))
	Must(b.T, os.WriteFile(b.Path(name), []byte(content), 0o600))
}

// Read gives a file in the home.
func (b *Box) Read(name string) string {
	b.T.Helper()
	data, err := os.ReadFile(b.Path(name))
	Must(b.T, err)
	return string(data)
}

// Has reports whether a file is in the home.
func (b *Box) Has(name string) bool {
	_, err := os.Lstat(b.Path(name))
	return err == nil
}

// Install puts a program on the box's PATH.
func (b *Box) Install(name, program string) {
	b.T.Helper()
	Must(b.T, os.Symlink(program, filepath.Join(b.Home, "..", "tools", name)))
}

// Command makes a command that runs in the box. Skerry's own programs are found by name.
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

// A Result is how a program ended.
type Result struct {
	Out, Err string
	Status   int
}

// Run runs a program to its end.
func (b *Box) Run(name string, args ...string) Result {
	b.T.Helper()
	return b.Start(b.Command(name, args...)).Wait()
}

// Succeed runs a program that must succeed, and gives its output.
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

// Start starts a command.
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

// Output gives what the process has printed so far.
func (p *Process) Output() string { return p.out.String() }

// Ended reports whether the process has exited.
func (p *Process) Ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Wait waits for the process to exit.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(Patience):
		p.t.Fatalf("process %d hangs; it has said %q %q", p.Pid, p.out.String(), p.err.String())
	}
	return Result{Out: p.out.String(), Err: p.err.String(), Status: p.status}
}

// Stop sends a signal and waits for the process to exit.
func (p *Process) Stop(signal os.Signal) Result {
	p.t.Helper()
	Must(p.t, p.Signal(signal))
	return p.Wait()
}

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

// Health gives what doctor says of an agent.
func (b *Box) Health(agent string) string {
	var report struct {
		Agents []struct{ Name, Health string }
	}
	Must(b.T, json.Unmarshal([]byte(b.Run("skerry", "doctor", "--json").Out), &report))
	for _, a := range report.Agents {
		if a.Name == agent {
			return a.Health
		}
	}
	return ""
}

// Script puts a shell script on the box's PATH.
func (b *Box) Script(name, script string) {
	b.T.Helper()
	b.Write("scripts/"+name, "#!/bin/sh\n"+script+"\n")
	Must(b.T, os.Chmod(b.Path("scripts/"+name), 0o700))
	b.Uninstall(name)
	b.Install(name, b.Path("scripts/"+name))
}

// Uninstall takes a program off the box's PATH.
func (b *Box) Uninstall(name string) { _ = os.Remove(filepath.Join(b.Home, "..", "tools", name)) }
