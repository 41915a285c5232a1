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

// Parse reads a text such as "Ctrl+Alt+Y". It needs Ctrl, Alt or Super, or it would take a key from typing.
func Parse(text string) (s Shortcut, err error) {
	if text == "" {
		return s, nil
	}
	parts := strings.Split(strings.ToUpper(strings.ReplaceAll(text, " ", "")), "+")
	s.Key = parts[len(parts)-1]
	modifiers := map[string]*bool{
		"CTRL":   &s.Ctrl,
		"ALT":    &s.Alt,
		"OPTION": &s.Alt,
		"SHIFT":  &s.Shift,
		"SUPER":  &s.Super,
		"CMD":    &s.Super,
	}
	for _, part := range parts[:len(parts)-1] {
		if modifiers[part] == nil {
			return Shortcut{}, ErrMalformed
		}
		*modifiers[part] = true
	}
	if !keyName.MatchString(s.Key) || !s.Ctrl && !s.Alt && !s.Super {
		return Shortcut{}, ErrMalformed
	}
	return s, nil
}

// modifiers picks the names of those that are held, from names for Ctrl, Alt, Shift and Super.
func modifiers[T any](s Shortcut, names ...T) (held []T) {
	for i, on := range []bool{s.Ctrl, s.Alt, s.Shift, s.Super} {
		if on {
			held = append(held, names[i])
		}
	}
	return held
}

// A Binding is a shortcut for one purpose.
type Binding struct {
	Name, Description string
	Shortcut
}

// A Conflict is what stands in a binding's way.
type Conflict struct {
	Name  string
	Taken bool // by another program or binding, so it does not work
	// Letter is what AltGr types on its key. Some systems and remote desktops cannot tell AltGr from Ctrl+Alt.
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
