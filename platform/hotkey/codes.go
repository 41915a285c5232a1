package hotkey

import (
	"slices"
	"strconv"
	"strings"
)

// functionKey returns n for the key Fn, and 0 for any other key.
func functionKey(key string) int {
	number, found := strings.CutPrefix(key, "F")
	if !found {
		return 0
	}
	n, _ := strconv.Atoi(number) // the letter F has no number
	return n
}

// WindowsCode returns a shortcut's virtual key and modifiers, as RegisterHotKey takes them.
func (s Shortcut) WindowsCode() (key, held uint32) {
	const ctrl, alt, shift, super = 2, 1, 4, 8
	held = modifierMask[uint32](s, ctrl, alt, shift, super)
	switch n := functionKey(s.Key); {
	case n > 0:
		return uint32(0x6F + n), held
	case s.Key == "SPACE":
		return ' ', held
	case s.Key == "ENTER":
		return '\r', held
	}
	return uint32(s.Key[0]), held
}

// macFunctionKeys are the codes of F1 to F20.
var macFunctionKeys = []uint32{
	122, 120, 99, 118, 96, 97, 98, 100, 101, 109,
	103, 111, 105, 107, 113, 106, 64, 79, 80, 90,
}

// macUS is what the first key codes type in the US layout. A space stands for a key that is no letter or digit.
const macUS = "ASDFHGZXCV BQWERYT123465 97 80 OU IP LJ K    NM"

// MacCode returns a shortcut's key and modifiers, as Carbon takes them. Carbon numbers keys by their
// place, so layout must say what each key types.
func (s Shortcut) MacCode(layout []string) (key, held uint32, exists bool) {
	const control, option, shift, command = 1 << 12, 1 << 11, 1 << 9, 1 << 8
	held = modifierMask[uint32](s, control, option, shift, command)
	switch n := functionKey(s.Key); {
	case n > len(macFunctionKeys):
		return 0, 0, false
	case n > 0:
		return macFunctionKeys[n-1], held, true
	case s.Key == "SPACE":
		return 49, held, true
	case s.Key == "ENTER":
		return 36, held, true
	}
	at := slices.IndexFunc(layout, func(typed string) bool { return strings.EqualFold(typed, s.Key) })
	if at < 0 { // the layout may lack the key, as the French layout lacks the digits
		at = strings.Index(macUS, s.Key)
	}
	return uint32(at), held, true
}
