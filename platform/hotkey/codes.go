package hotkey

import (
	"slices"
	"strconv"
	"strings"
)

// functionKey gives n for the key Fn, or else 0.
func functionKey(key string) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(key, "F"))
	return n * min(len(key)-1, 1)
}

// WindowsCode gives a shortcut's virtual key, and its modifiers as RegisterHotKey takes them.
func (s Shortcut) WindowsCode() (key, held uint32) {
	for _, bit := range modifiers[uint32](s, 2, 1, 4, 8) {
		held |= bit
	}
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

var macFunctionKeys = []uint32{
	122,
	120,
	99,
	118,
	96,
	97,
	98,
	100,
	101,
	109,
	103,
	111,
	105,
	107,
	113,
	106,
	64,
	79,
	80,
	90,
}

// macUS is what the first keys type in the US layout. A space stands for a key that is no letter or digit.
const macUS = "ASDFHGZXCV BQWERYT123465 97 80 OU IP LJ K    NM"

// MacCode gives a shortcut's key and modifiers as Carbon takes them. That counts keys by their place, so it needs what each types.
func (s Shortcut) MacCode(layout []string) (key, held uint32, exists bool) {
	for _, bit := range modifiers[uint32](s, 1<<12, 1<<11, 1<<9, 1<<8) {
		held |= bit
	}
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
	if at < 0 { // as for the digits in French
		at = strings.Index(macUS, s.Key)
	}
	return uint32(at), held, true
}
