package hotkey

import (
	"runtime"
	"unicode"
	"unsafe"

	"golang.org/x/sys/windows"

	"skerry/platform/win32"
)

const hotkeyMessage, rebindMessage, noRepeat = 0x0312, 0x8000, 0x4000

// A threadListener has a thread of its own, since a hot key belongs to the one that registered it.
type threadListener struct {
	thread    uint32
	wanted    chan []Binding
	conflicts chan []Conflict
}

// Listen allows for every installed layout, so it has no need to call remapped.
func Listen(pressed func(name string), _ func()) (Listener, error) {
	l := &threadListener{wanted: make(chan []Binding, 1), conflicts: make(chan []Conflict)}
	started := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		var message struct {
			window, kind, id, details uintptr
			rest                      [4]uint32
		}
		win32.User.Call("PeekMessageW", uintptr(unsafe.Pointer(&message)), 0, 0, 0, 0) // gives the thread its queue
		l.thread = windows.GetCurrentThreadId()
		close(started)
		for bound := []Binding(nil); int32(win32.User.Call("GetMessageW", uintptr(unsafe.Pointer(&message)), 0, 0, 0)) > 0; {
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
	}()
	<-started
	return l, nil
}

func (l *threadListener) Bind(bindings []Binding) ([]Conflict, error) {
	l.wanted <- bindings
	win32.User.Call("PostThreadMessageW", uintptr(l.thread), rebindMessage, 0, 0)
	return <-l.conflicts, nil
}

// register leaves out a shortcut that types a letter: here AltGr is Ctrl+Alt, so typing would answer requests.
func register(bindings []Binding) (conflicts []Conflict) {
	for id, b := range bindings {
		key, held := b.WindowsCode()
		if letter := letterOn(
			b.Shortcut,
			key,
		); letter != 0 ||
			win32.User.Call("RegisterHotKey", 0, uintptr(id), uintptr(held|noRepeat), uintptr(key)) == 0 {
			conflicts = append(conflicts, Conflict{Name: b.Name, Taken: true, Letter: letter})
		}
	}
	return conflicts
}

func letterOn(s Shortcut, key uint32) rune {
	const down, keepDeadKeys = 0x80, 4
	if !s.Ctrl || !s.Alt || s.Super {
		return 0
	}
	var state [256]byte
	state[windows.VK_CONTROL], state[windows.VK_MENU] = down, down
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
