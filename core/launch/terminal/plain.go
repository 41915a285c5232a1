package terminal

import (
	"context"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"skerry/core"
	"skerry/core/launch/recording"
	"skerry/platform/process"
	"skerry/platform/pty"
	"skerry/platform/screen"
)

const (
	// drainTime is how long Remove waits for the last of a program's output.
	drainTime = 500 * time.Millisecond
	// A viewer that reads nothing for viewerTimeout is dropped, so that it cannot hold the program up.
	viewerTimeout = 3 * time.Second
)

// Plain is a [Host] that needs no tmux. Its terminals end with this process.
type Plain struct {
	Recordings string // the folder for them; if it is empty, nothing is recorded
	terminals  sync.Map
}

// A plainTerminal emulates its own screen, so that a viewer that attaches later can be shown what is on it.
type plainTerminal struct {
	pty.Terminal
	exited, drained chan struct{}
	status          int

	screen  *screen.Screen
	mu      sync.Mutex // keeps the viewers in step with the screen
	viewers map[net.Conn]bool
	watched atomic.Bool
}

// Start implements [Host].
func (h *Plain) Start(_ context.Context, id string, program Program) (Running, error) {
	command := program.command()
	terminal, err := pty.Start(command, firstSize.Columns, firstSize.Rows)
	if err != nil {
		return Running{}, core.NewMessage("terminal.cannotRun", "Program", program.Args[0], "Cause", err)
	}
	running := Running{ID: process.ID{PID: command.Process.Pid}}
	if identified, err := process.Identify(running.PID); err == nil {
		running.ID = identified
	}
	p := &plainTerminal{
		Terminal: terminal,
		exited:   make(chan struct{}),
		drained:  make(chan struct{}),
		screen:   screen.New(firstSize.Columns, firstSize.Rows),
		viewers:  map[net.Conn]bool{},
	}
	h.terminals.Store(id, p)
	go p.answer()
	go p.read(&recording.Recorder{Folder: h.Recordings, ID: id, Size: p.size})
	go func() {
		_ = command.Wait()
		p.status = command.ProcessState.ExitCode()
		close(p.exited)
	}()
	return running, nil
}

func (p *plainTerminal) size() (size core.Size) {
	p.screen.With(func(e *vt.Emulator) { size = core.Size{Columns: e.Width(), Rows: e.Height()} })
	return size
}

// answer replies to the program's queries about its terminal. While a viewer is attached, the viewer replies instead.
func (p *plainTerminal) answer() {
	for reply := range p.screen.Input {
		if !p.watched.Load() {
			_ = p.SetWriteDeadline(time.Now().Add(viewerTimeout))
			_, _ = p.Write(reply)
		}
	}
}

// read passes the program's output to the recorder, the screen and the viewers, until there is no more.
func (p *plainTerminal) read(recorder *recording.Recorder) {
	defer close(p.drained)
	defer recorder.Close()
	chunk := make([]byte, 32<<10)
	for {
		n, err := p.Read(chunk)
		if recorder.Folder != "" {
			_, _ = recorder.Write(chunk[:n])
		}
		p.mu.Lock()
		p.screen.Feed(chunk[:n])
		for viewer := range p.viewers {
			_ = viewer.SetWriteDeadline(time.Now().Add(viewerTimeout))
			if _, writeErr := viewer.Write(chunk[:n]); writeErr != nil || err != nil {
				p.drop(viewer)
			}
		}
		p.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// drop disconnects a viewer. The caller holds the lock.
func (p *plainTerminal) drop(viewer net.Conn) {
	_ = viewer.Close()
	delete(p.viewers, viewer)
	p.watched.Store(len(p.viewers) > 0)
}

func (h *Plain) find(id string) *plainTerminal {
	found, _ := h.terminals.Load(id)
	p, _ := found.(*plainTerminal)
	return p
}

// Exited returns a channel that closes when the program has ended, for a terminal that has not been removed.
func (h *Plain) Exited(id string) <-chan struct{} { return h.find(id).exited }

// Screen implements [Host].
func (h *Plain) Screen(_ context.Context, id string) (text string) {
	if p := h.find(id); p != nil {
		p.screen.With(func(e *vt.Emulator) { text = e.String() })
	}
	return text
}

// Attach implements [Host].
func (h *Plain) Attach(id string, size core.Size) (core.Stream, error) {
	p := h.find(id)
	if p == nil {
		return nil, core.NewMessage("talk.ended")
	}
	near, far := net.Pipe()
	v := &viewer{terminal: p, near: near, far: far}
	if err := v.Resize(size); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	v.Reader = io.MultiReader(strings.NewReader(p.repaint()), far)
	p.viewers[near] = true
	p.watched.Store(true)
	return v, nil
}

// repaint returns the output that makes a new terminal look and act like this one. The caller holds the lock.
func (p *plainTerminal) repaint() string {
	var out strings.Builder
	modes := p.screen.Modes()
	p.screen.With(func(e *vt.Emulator) {
		for _, line := range e.Scrollback().Lines() {
			out.WriteString(line.Render() + "\r\n")
		}
		out.WriteString(strings.Repeat("\n", e.Height()-1))
		for _, mode := range modes {
			out.WriteString(ansi.SetMode(mode))
		}
		cursor := e.CursorPosition()
		out.WriteString(ansi.CursorHomePosition)
		out.WriteString(strings.ReplaceAll(e.Render(), "\n", "\r\n"))
		out.WriteString(ansi.CursorPosition(cursor.X+1, cursor.Y+1))
		if e.CursorHidden() {
			out.WriteString(ansi.HideCursor)
		}
	})
	return out.String()
}

// A viewer is a stream that is attached to a plain terminal. Output is written to near, and read from far.
type viewer struct {
	io.Reader
	terminal  *plainTerminal
	near, far net.Conn
}

func (v *viewer) Write(keys []byte) (int, error) {
	_ = v.terminal.SetWriteDeadline(time.Time{})
	return v.terminal.Write(keys)
}

func (v *viewer) Resize(size core.Size) error {
	size = size.Bounded()
	v.terminal.mu.Lock()
	defer v.terminal.mu.Unlock()
	v.terminal.screen.Resize(size.Columns, size.Rows)
	return v.terminal.Resize(size.Columns, size.Rows)
}

func (v *viewer) Close() error {
	err := v.far.Close()
	v.terminal.mu.Lock()
	defer v.terminal.mu.Unlock()
	v.terminal.drop(v.near)
	return err
}

// Remove implements [Host].
func (h *Plain) Remove(ctx context.Context, id string) Exit {
	p := h.find(id)
	if p == nil {
		return Exit{Status: -1}
	}
	select {
	case <-p.drained:
	case <-time.After(drainTime): // a process that the program started still has the terminal open
	}
	_ = p.Close()
	<-p.drained
	<-p.exited
	exit := Exit{Status: p.status, Output: lastOutput(h.Screen(ctx, id))}
	h.terminals.Delete(id)
	p.screen.Close()
	return exit
}
