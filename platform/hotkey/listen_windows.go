package hotkey

import (
	"runtime"
	"unicode"
	"unsafe"

	"golang.org/x/sys/windows"

	"skerry/platform/win32"
)

const (
	hotkeyMessage = 0x0312 // WM_HOTKEY
	rebindMessage = 0x8000 // WM_APP, which here means that new bindings are waiting
	noRepeat      = 0x4000 // MOD_NOREPEAT
)

// A threadListener has a thread of its own, since a hot key belongs to the thread that registered it.
type threadListener struct {
	thread    uint32
	wanted    chan []Binding
	conflicts chan []Conflict
}

// Listen returns a listener that allows for every installed layout, and so never needs to call remapped.
func Listen(pressed func(name string), _ func()) (Listener, error) {
	l := &threadListener{wanted: make(chan []Binding, 1), conflicts: make(chan []Conflict)}
	started := make(chan struct{})
	go l.run(pressed, started)
	<-started
	return l, nil
}

// run is the listener's thread. It closes started once the thread can be sent messages.
func (l *threadListener) run(pressed func(name string), started chan<- struct{}) {
	runtime.LockOSThread()
	var message struct {
		window, kind, id, details uintptr
		rest                      [4]uint32
	}
	win32.User.Call("PeekMessageW", uintptr(unsafe.Pointer(&message)), 0, 0, 0, 0) // gives the thread its queue
	l.thread = windows.GetCurrentThreadId()
	close(started)
	var bound []Binding
	for int32(win32.User.Call("GetMessageW", uintptr(unsafe.Pointer(&message)), 0, 0, 0)) > 0 {
		switch kind := uint32(message.kind); {
		case kind == hotkeyMessage && message.id < uintptr(len(bound)):
			pressed(bound[message.id].Name)
		case kind == rebindMessage:
			for id := range bound {
				win32.User.Call("UnregisterHotKey", 0, uintptr(id))
			}
			var repeated []Conflict
			bound, repeated = distinct(<-l.wanted)
			l.conflicts <- append(repeated, register(bound)...)
		}
	}
}

func (l *threadListener) Bind(bindings []Binding) ([]Conflict, error) {
	l.wanted <- bindings
	win32.User.Call("PostThreadMessageW", uintptr(l.thread), rebindMessage, 0, 0)
	return <-l.conflicts, nil
}

// register registers the bindings, and returns their conflicts. It leaves out a shortcut that types a
// letter: on Windows AltGr is Ctrl+Alt, so typing that letter would answer requests.
func register(bindings []Binding) (conflicts []Conflict) {
	for id, b := range bindings {
		key, held := b.WindowsCode()
		if letter := letterOn(b.Shortcut, key); letter != 0 {
			conflicts = append(conflicts, Conflict{Name: b.Name, Taken: true, Letter: letter})
			continue
		}
		if win32.User.Call("RegisterHotKey", 0, uintptr(id), uintptr(held|noRepeat), uintptr(key)) == 0 {
			conflicts = append(conflicts, Conflict{Name: b.Name, Taken: true})
		}
	}
	return conflicts
}

// letterOn returns the letter that a Ctrl+Alt shortcut types in any installed layout, or 0.
func letterOn(s Shortcut, key uint32) rune {
	const down, keepDeadKeys = 0x80, 4
	if !s.Ctrl || !s.Alt || s.Super {
		return 0
	}
	var state [256]byte
	state[windows.VK_CONTROL] = down
	state[windows.VK_MENU] = down
	if s.Shift {
		state[windows.VK_SHIFT] = down
	}
	var layouts [32]uintptr
	count := win32.User.Call("GetKeyboardLayoutList", uintptr(len(layouts)), uintptr(unsafe.Pointer(&layouts)))
	for _, layout := range layouts[:uint32(count)] {
		var typed [4]uint16
		windows.ToUnicodeEx(key, 0, &state[0], &typed[0], int32(len(typed)), keepDeadKeys, windows.Handle(layout))
		if letter := rune(typed[0]); unicode.IsGraphic(letter) && !unicode.IsSpace(letter) {
			return letter
		}
	}
	return 0
}
