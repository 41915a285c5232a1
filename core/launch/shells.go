package launch

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/core/launch/terminal"
	"skerry/platform/process"
	"skerry/platform/shell"
)

// A shell is checked this often for whether anybody still needs it. See [shells.abandoned].
const shellCheckEvery = 10 * time.Minute

// A shellHost runs shells, and records nothing of them.
type shellHost interface {
	terminal.Host
	// Exited returns a channel that closes when a terminal's program has ended.
	Exited(id string) <-chan struct{}
}

// shells are the user's own shells, one for each session in which the user has asked for one.
// They do not run in tmux, where an agent could type into them, and so they end with Skerry.
type shells struct {
	lifetime  context.Context
	hub       Hub
	processes processTable
	host      shellHost
	tending   sync.WaitGroup

	mu        sync.Mutex
	bySession map[string]*userShell
}

type userShell struct {
	terminal string
	process  process.ID
	viewers  atomic.Int32
	seen     atomic.Bool // a viewer has left since the last check
}

// open attaches to a session's shell, which is started first if there is none. Environ is the user's environment.
func (s *shells) open(session core.Session, environ []string, size core.Size) (core.Stream, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.lifetime.Err(); err != nil {
		return nil, err
	}
	if running := s.bySession[session.ID]; running == nil || s.processes.Ended(running.process) {
		if err := s.start(session, environ); err != nil {
			return nil, err
		}
	}
	running := s.bySession[session.ID]
	stream, err := s.host.Attach(running.terminal, size)
	if err != nil {
		return nil, err
	}
	running.viewers.Add(1)
	left := sync.OnceFunc(func() {
		running.seen.Store(true)
		running.viewers.Add(-1)
	})
	return shellView{Stream: stream, left: left}, nil
}

// A shellView tells its shell when it is closed.
type shellView struct {
	core.Stream
	left func()
}

func (v shellView) Close() error {
	v.left()
	return v.Stream.Close()
}

// start runs a shell in a session's folder. The caller holds the lock.
func (s *shells) start(session core.Session, environ []string) error {
	if !isFolder(session.Cwd) {
		return core.NewMessage("launch.noFolder", "Folder", session.Cwd)
	}
	env := append(shell.Without(environ, "PWD"), "PWD="+session.Cwd)
	program := terminal.Program{Args: []string{shellProgram(environ)}, Env: env, Folder: session.Cwd}
	id := core.NewID()
	running, err := s.host.Start(s.lifetime, id, program)
	if err != nil {
		return err
	}
	started := &userShell{terminal: id, process: running.ID}
	s.bySession[session.ID] = started
	s.tending.Go(func() { s.tend(session.ID, started) })
	return nil
}

func shellProgram(environ []string) string {
	if runtime.GOOS == "windows" {
		return cmp.Or(shell.Find(environ, "pwsh"), shell.Find(environ, "powershell"), shell.Value(environ, "COMSPEC"))
	}
	return cmp.Or(shell.Value(environ, "SHELL"), "/bin/sh")
}

// tend waits until a shell has exited, is abandoned or must end with Skerry, and then clears it away.
func (s *shells) tend(session string, running *userShell) {
	exited := s.host.Exited(running.terminal)
	for needed := true; needed; {
		select {
		case <-exited:
			needed = false
		case <-s.lifetime.Done():
			needed = false
		case <-time.After(shellCheckEvery):
			needed = !s.abandoned(session, running)
		}
	}
	s.mu.Lock()
	if s.bySession[session] == running {
		delete(s.bySession, session)
	}
	s.mu.Unlock()
	if !s.processes.Ended(running.process) { // what a shell has left behind on purpose runs on, as in any terminal
		s.processes.End(s.processes.Family(running.process), endGrace)
	}
	s.host.Remove(context.WithoutCancel(s.lifetime), running.terminal)
}

// abandoned reports whether a shell's session is over, nobody has looked since the last check, and it runs nothing.
func (s *shells) abandoned(session string, running *userShell) bool {
	seen := running.seen.Swap(false) || running.viewers.Load() > 0
	row := s.hub.Session(session)
	isLive := row != nil && row.Live()
	return !seen && !isLive && s.idle(running)
}

func (s *shells) idle(running *userShell) bool { return len(s.processes.Family(running.process)) <= 1 }

// endIfIdle ends a session's shell, unless it runs a program, which could hold unsaved work.
func (s *shells) endIfIdle(session string) {
	s.mu.Lock()
	running := s.bySession[session]
	s.mu.Unlock()
	if running != nil && s.idle(running) {
		s.processes.End([]process.ID{running.process}, endGrace)
	}
}

// wait returns once every shell is gone. It is for after the end of the lifetime, when no more can start.
func (s *shells) wait() {
	s.mu.Lock()
	clear(s.bySession)
	s.mu.Unlock()
	s.tending.Wait()
}
