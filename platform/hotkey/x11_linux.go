package hotkey

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"

	"skerry/platform/x11"
)

const (
	lockKeys = xproto.ModMaskLock | xproto.ModMask2 // Caps Lock and Num Lock
	// Where the first layout's AltGr level stands among a key's symbols.
	altGrLevel = 4
)

type grab struct {
	code xproto.Keycode
	mask uint16
}

type x11Listener struct {
	display *x11.Display
	mu      sync.Mutex
	grabs   map[grab]string
}

// onX11 listens on a display of its own. It calls remapped when the keyboard's layout changes, so that the caller can bind again.
func onX11(display *x11.Display, pressed func(name string), remapped func()) Listener {
	l := &x11Listener{display: display}
	go l.listen(pressed, remapped)
	return l
}

func (l *x11Listener) listen(pressed func(string), remapped func()) {
	var released xproto.KeyReleaseEvent
	for {
		event, err := l.display.WaitForEvent()
		switch event := event.(type) {
		case xproto.KeyReleaseEvent:
			released = event
		case xproto.KeyPressEvent:
			// A held key repeats as a release and a press at one instant. That is no second press.
			if event.Detail == released.Detail && event.Time-released.Time < 5 {
				continue
			}
			l.mu.Lock()
			name := l.grabs[grab{event.Detail, event.State & 0xff &^ lockKeys}]
			l.mu.Unlock()
			if name != "" {
				pressed(name)
			}
		case xproto.MappingNotifyEvent:
			remapped()
		case nil:
			if err == nil {
				return // the connection has closed
			}
		}
	}
}

func (l *x11Listener) Bind(bindings []Binding) ([]Conflict, error) {
	conn := l.display.Conn
	root := l.display.Root
	setup := xproto.Setup(conn)
	layout, err := xproto.GetKeyboardMapping(conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil || layout == nil {
		return nil, err
	}
	keys := slices.Collect(slices.Chunk(layout.Keysyms, int(layout.KeysymsPerKeycode)))
	bindings, conflicts := distinct(bindings)
	grabs := map[grab]string{}
	for _, b := range bindings {
		at := slices.IndexFunc(keys, func(symbols []xproto.Keysym) bool { return symbols[0] == keysym(b.Key) })
		if at < 0 { // as under a layout without Latin letters
			at = slices.IndexFunc(keys, func(symbols []xproto.Keysym) bool { return slices.Contains(symbols, keysym(b.Key)) })
		}
		g := grab{code: setup.MinKeycode + xproto.Keycode(at)}
		for _, mask := range modifiers[uint16](b.Shortcut, xproto.ModMaskControl, xproto.ModMask1, xproto.ModMaskShift, xproto.ModMask4) {
			g.mask |= mask
		}
		if at < 0 || !l.tryGrab(g) {
			conflicts = append(conflicts, Conflict{Name: b.Name, Taken: true})
			continue
		}
		grabs[g] = b.Name
		if b.Ctrl && b.Alt && !b.Super && len(keys[at]) > altGrLevel {
			if letter := letterOf(keys[at][altGrLevel]); letter != 0 {
				conflicts = append(conflicts, Conflict{Name: b.Name, Letter: letter})
			}
		}
	}
	l.mu.Lock()
	old := l.grabs
	l.grabs = grabs
	l.mu.Unlock()
	for g := range old {
		for _, locks := range lockStates {
			if grabs[g] == "" {
				xproto.UngrabKey(conn, g.code, root, g.mask|locks)
			}
		}
	}
	return conflicts, nil
}

var lockStates = []uint16{0, xproto.ModMaskLock, xproto.ModMask2, lockKeys}

func (l *x11Listener) tryGrab(g grab) bool {
	return !slices.ContainsFunc(lockStates, func(locks uint16) bool {
		return xproto.GrabKeyChecked(l.display.Conn, false, l.display.Root, g.mask|locks, g.code, xproto.GrabModeAsync, xproto.GrabModeAsync).
			Check() !=
			nil
	})
}

func keysym(key string) xproto.Keysym {
	const enter, f1 = 0xff0d, 0xffbe
	n, err := strconv.Atoi(key[1:])
	switch {
	case key == "SPACE":
		return ' '
	case key == "ENTER":
		return enter
	case err == nil:
		return xproto.Keysym(f1 + n - 1)
	}
	return xproto.Keysym(strings.ToLower(key)[0])
}

// letterOf gives the accented letter that a symbol types, or 0. X numbers them by ISO 8859 part, or by Unicode.
func letterOf(symbol xproto.Keysym) (letter rune) {
	parts := []*charmap.Charmap{charmap.ISO8859_1, charmap.ISO8859_2, charmap.ISO8859_3, charmap.ISO8859_4}
	if part := int(symbol >> 8); part < len(parts) {
		letter = parts[part].DecodeByte(byte(symbol))
	} else if symbol>>24 == 1 {
		letter = rune(symbol & 0xffffff)
	}
	if letter <= unicode.MaxASCII || !unicode.IsLetter(letter) {
		return 0
	}
	return letter
}
