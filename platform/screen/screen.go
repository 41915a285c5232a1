// Package screen keeps the state of a terminal. It acts on nothing outside itself, so no output can reach the clipboard or open a link.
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
	// Output is taken in pieces of this size, between which others get their turn.
	feedSize = 4 << 10
	// Input that nobody takes is dropped past this many pieces.
	maxUnsent = 4096
)

// A Screen is an emulator that any goroutine may use.
type Screen struct {
	// Input gives the emulator's replies and the keys that it is sent. It closes with the screen.
	Input <-chan []byte

	mu       sync.Mutex
	emulator *vt.Emulator
	modes    map[ansi.Mode]bool
	// Where the output stands: after ESC, or in a title or the like.
	escaped, inString bool
}

// New makes an empty one.
func New(columns, rows int) *Screen {
	input := make(chan []byte, maxUnsent)
	s := &Screen{Input: input, emulator: vt.NewEmulator(columns, rows), modes: map[ansi.Mode]bool{}}
	s.emulator.SetScrollbackSize(keptLines)
	s.emulator.SetCallbacks(
		vt.Callbacks{
			EnableMode:  func(m ansi.Mode) { s.modes[m] = true },
			DisableMode: func(m ansi.Mode) { delete(s.modes, m) },
		},
	)
	go s.forwardInput(input)
	return s
}

// forwardInput reads the emulator, which would otherwise wait for ever with its first reply.
func (s *Screen) forwardInput(input chan<- []byte) {
	defer close(input)
	for piece := make([]byte, 32<<10); ; {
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

// Close ends its input. It can still be fed and looked at.
func (s *Screen) Close() {
	if input, ok := s.emulator.InputPipe().(io.Closer); ok { // the emulator's own Close races with its reader
		_ = input.Close()
	}
}

// Send passes keys on, in turn with the emulator's replies.
func (s *Screen) Send(keys string) { s.emulator.SendText(keys) }

// Feed takes a program's output.
func (s *Screen) Feed(output []byte) {
	for piece := range slices.Chunk(output, feedSize) {
		s.With(func(e *vt.Emulator) { _, _ = e.Write(slices.DeleteFunc(slices.Clone(piece), s.shouldDrop)) })
	}
}

// shouldDrop finds the bytes of a title's letters. The emulator would end the title at some, as in "✳", and print the rest.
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

// With gives use the emulator to itself.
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

// Modes gives those that are set.
func (s *Screen) Modes() []ansi.Mode {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.modes))
}

// InMode reports whether any of these is set.
func (s *Screen) InMode(modes ...ansi.Mode) bool {
	return slices.ContainsFunc(s.Modes(), func(set ansi.Mode) bool { return slices.Contains(modes, set) })
}
