// Package hotkey listens for shortcuts whichever window has the keyboard.
package hotkey

import (
	"errors"
	"slices"
	"strings"

	"skerry/platform/lazy"
)

// A Shortcut is a key with its modifiers. The zero Shortcut is none.
type Shortcut struct {
	Ctrl, Alt, Shift, Super bool
	Key                     string // a letter, a digit, F1 to F24, Space or Enter
}

// ErrMalformed means that a text is not a shortcut.
var ErrMalformed = errors.New("malformed shortcut")

var keyName = lazy.Regexp(`^([A-Z0-9]|F([1-9]|1[0-9]|2[0-4])|SPACE|ENTER)$`)

// Parse reads a text such as "Ctrl+Alt+Y". A shortcut must have Ctrl, Alt or Super, or else it would
// take a key away from typing.
func Parse(text string) (s Shortcut, err error) {
	if text == "" {
		return s, nil
	}
	parts := strings.Split(strings.ToUpper(strings.ReplaceAll(text, " ", "")), "+")
	s.Key = parts[len(parts)-1]
	for _, part := range parts[:len(parts)-1] {
		switch part {
		case "CTRL":
			s.Ctrl = true
		case "ALT", "OPTION":
			s.Alt = true
		case "SHIFT":
			s.Shift = true
		case "SUPER", "CMD":
			s.Super = true
		default:
			return Shortcut{}, ErrMalformed
		}
	}
	hasModifier := s.Ctrl || s.Alt || s.Super
	if !hasModifier || !keyName.MatchString(s.Key) {
		return Shortcut{}, ErrMalformed
	}
	return s, nil
}

// modifiers takes a value for each modifier key, and returns the values of the keys that the shortcut holds.
func modifiers[T any](s Shortcut, ctrl, alt, shift, super T) (held []T) {
	values := []T{ctrl, alt, shift, super}
	for i, on := range []bool{s.Ctrl, s.Alt, s.Shift, s.Super} {
		if on {
			held = append(held, values[i])
		}
	}
	return held
}

// modifierMask takes a bit for each modifier key, and returns the bits of the keys that the shortcut holds.
func modifierMask[T uint16 | uint32](s Shortcut, ctrl, alt, shift, super T) (mask T) {
	for _, bit := range modifiers(s, ctrl, alt, shift, super) {
		mask |= bit
	}
	return mask
}

// A Binding is a shortcut for one purpose.
type Binding struct {
	Name, Description string
	Shortcut
}

// A Conflict is a problem with one binding.
type Conflict struct {
	Name  string
	Taken bool // another program or binding has the shortcut, so this binding does not work
	// Letter is what AltGr types on the shortcut's key. Some systems and remote desktops cannot tell AltGr from Ctrl+Alt.
	Letter rune
}

// A Listener reports presses by their binding's name, from a goroutine of its own.
type Listener interface {
	// Bind replaces the bindings. It may wait for the user to agree.
	Bind(bindings []Binding) ([]Conflict, error)
}

// distinct drops the bindings that are off, and reports those that repeat an earlier one.
func distinct(bindings []Binding) (kept []Binding, conflicts []Conflict) {
	for _, b := range bindings {
		switch {
		case b.Key == "":
		case slices.ContainsFunc(kept, func(earlier Binding) bool { return earlier.Shortcut == b.Shortcut }):
			conflicts = append(conflicts, Conflict{Name: b.Name, Taken: true})
		default:
			kept = append(kept, b)
		}
	}
	return kept, conflicts
}
