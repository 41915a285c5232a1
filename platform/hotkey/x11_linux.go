package hotkey

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"

	"skerry/platform/x11"
)

const (
	lockKeys = xproto.ModMaskLock | xproto.ModMask2 // Caps Lock and Num Lock
	// altGrLevel is the index of the first layout's AltGr symbol among a key's symbols.
	altGrLevel = 4
)

// A grab is a key with the modifiers that are held.
type grab struct {
	code xproto.Keycode
	mask uint16
}

type x11Listener struct {
	display *x11.Display
	mu      sync.Mutex
	grabs   map[grab]string
}

// onX11 listens on a connection that nothing else uses. It calls remapped when the keyboard's layout
// changes, so that the caller can bind again.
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
			// A held key repeats as a release and a press at one instant. That does not count as a second press.
			if event.Detail == released.Detail && event.Time-released.Time < 5 {
				continue
			}
			l.mu.Lock()
			name := l.grabs[grab{code: event.Detail, mask: event.State & 0xff &^ lockKeys}]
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
	setup := xproto.Setup(l.display.Conn)
	keyCount := byte(setup.MaxKeycode - setup.MinKeycode + 1)
	layout, err := xproto.GetKeyboardMapping(l.display.Conn, setup.MinKeycode, keyCount).Reply()
	if err != nil || layout == nil {
		return nil, err
	}
	keys := slices.Collect(slices.Chunk(layout.Keysyms, int(layout.KeysymsPerKeycode)))
	bindings, conflicts := distinct(bindings)
	grabs := map[grab]string{}
	for _, b := range bindings {
		at := findKey(keys, keysym(b.Key))
		g := grab{code: setup.MinKeycode + xproto.Keycode(at), mask: x11Mask(b.Shortcut)}
		if at < 0 || !l.tryGrab(g) {
			conflicts = append(conflicts, Conflict{Name: b.Name, Taken: true})
			continue
		}
		grabs[g] = b.Name
		likeAltGr := b.Ctrl && b.Alt && !b.Super
		if likeAltGr && len(keys[at]) > altGrLevel {
			if letter := letterOf(keys[at][altGrLevel]); letter != 0 {
				conflicts = append(conflicts, Conflict{Name: b.Name, Letter: letter})
			}
		}
	}
	l.replaceGrabs(grabs)
	return conflicts, nil
}

// findKey returns the index of the key that types a symbol, or -1. It prefers a key whose first symbol
// that is, which a layout without Latin letters does not have.
func findKey(keys [][]xproto.Keysym, symbol xproto.Keysym) int {
	if at := slices.IndexFunc(keys, func(symbols []xproto.Keysym) bool { return symbols[0] == symbol }); at >= 0 {
		return at
	}
	return slices.IndexFunc(keys, func(symbols []xproto.Keysym) bool { return slices.Contains(symbols, symbol) })
}

func x11Mask(s Shortcut) uint16 {
	return modifierMask[uint16](s, xproto.ModMaskControl, xproto.ModMask1, xproto.ModMaskShift, xproto.ModMask4)
}

// replaceGrabs puts new grabs in force, and releases the old grabs that are not among them.
func (l *x11Listener) replaceGrabs(grabs map[grab]string) {
	l.mu.Lock()
	old := l.grabs
	l.grabs = grabs
	l.mu.Unlock()
	for g := range old {
		if grabs[g] != "" {
			continue
		}
		for _, locks := range lockStates {
			xproto.UngrabKey(l.display.Conn, g.code, l.display.Root, g.mask|locks)
		}
	}
}

// lockStates are the combinations of Caps Lock and Num Lock. X needs a separate grab for each.
var lockStates = []uint16{0, xproto.ModMaskLock, xproto.ModMask2, lockKeys}

// tryGrab grabs a key in every state of the lock keys, and reports whether that worked.
func (l *x11Listener) tryGrab(g grab) bool {
	const async = xproto.GrabModeAsync
	for _, locks := range lockStates {
		request := xproto.GrabKeyChecked(l.display.Conn, false, l.display.Root, g.mask|locks, g.code, async, async)
		if request.Check() != nil {
			return false
		}
	}
	return true
}

func keysym(key string) xproto.Keysym {
	const enter, f1 = 0xff0d, 0xffbe
	switch n := functionKey(key); {
	case key == "SPACE":
		return ' '
	case key == "ENTER":
		return enter
	case n > 0:
		return xproto.Keysym(f1 + n - 1)
	}
	return xproto.Keysym(strings.ToLower(key)[0])
}

// letterOf returns the accented letter that a symbol types, or 0. X numbers such symbols by their ISO
// 8859 part, or by Unicode.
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
