// Package screen keeps the state of a terminal. It acts on nothing outside itself, so no output can
// reach the clipboard or open a link.
package screen

import (
	"io"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

const (
	keptLines = 1000
	// feedSize is how much output is taken at a time. Between two pieces, other goroutines can use the screen.
	feedSize = 4 << 10
	// maxUnsent is how many pieces of input wait to be taken. Further pieces are dropped.
	maxUnsent = 4096
)

// A Screen is an emulator that any goroutine may use.
type Screen struct {
	// Input gives the emulator's replies, and the keys from [Screen.Send]. It closes with the screen.
	Input <-chan []byte

	mu       sync.Mutex
	emulator *vt.Emulator
	modes    map[ansi.Mode]bool
	escaped  bool // the last byte of output was ESC
	inString bool // the output is inside a title or a similar string
}

// New returns an empty screen.
func New(columns, rows int) *Screen {
	input := make(chan []byte, maxUnsent)
	s := &Screen{Input: input, emulator: vt.NewEmulator(columns, rows), modes: map[ansi.Mode]bool{}}
	s.emulator.SetScrollbackSize(keptLines)
	s.emulator.SetCallbacks(vt.Callbacks{
		EnableMode:  func(m ansi.Mode) { s.modes[m] = true },
		DisableMode: func(m ansi.Mode) { delete(s.modes, m) },
	})
	go s.forwardInput(input)
	return s
}

// forwardInput keeps reading the emulator, which would otherwise block for ever on its first reply.
func (s *Screen) forwardInput(input chan<- []byte) {
	defer close(input)
	piece := make([]byte, 32<<10)
	for {
		n, err := s.emulator.Read(piece)
		if err != nil {
			return
		}
		select {
		case input <- slices.Clone(piece[:n]):
		default:
		}
	}
}

// Close closes the screen's Input. The screen can still be fed and looked at.
func (s *Screen) Close() {
	if input, ok := s.emulator.InputPipe().(io.Closer); ok { // the emulator's own Close races with its reader
		_ = input.Close()
	}
}

// Send passes keys on to Input, in order with the emulator's replies.
func (s *Screen) Send(keys string) { s.emulator.SendText(keys) }

// Feed takes a program's output.
func (s *Screen) Feed(output []byte) {
	for piece := range slices.Chunk(output, feedSize) {
		s.With(func(e *vt.Emulator) {
			kept := slices.DeleteFunc(slices.Clone(piece), s.shouldDrop)
			_, _ = e.Write(kept)
		})
	}
}

// shouldDrop takes each byte of output in turn, and reports those that belong to a non-ASCII letter in a title or a
// similar string. The emulator would end the title at some of them, as in "✳", and print the rest.
func (s *Screen) shouldDrop(b byte) bool {
	switch {
	case s.escaped:
		s.inString = b == ']' || b == 'P' || b == '_' || b == '^' || b == 'X'
	case b == ansi.BEL || b == ansi.CAN || b == ansi.SUB:
		s.inString = false
	}
	s.escaped = b == ansi.ESC
	return s.inString && b >= 0x80
}

// With calls use with the emulator, which no other goroutine uses meanwhile. It logs a panic of the emulator.
func (s *Screen) With(use func(*vt.Emulator)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			slog.Warn("the terminal emulator panicked", "cause", cause)
		}
	}()
	use(s.emulator)
}

// Modes returns the modes that are set.
func (s *Screen) Modes() []ansi.Mode {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.modes))
}

// InMode reports whether any of these modes is set.
func (s *Screen) InMode(modes ...ansi.Mode) bool {
	return slices.ContainsFunc(s.Modes(), func(set ansi.Mode) bool { return slices.Contains(modes, set) })
}
