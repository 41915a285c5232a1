// Package desk knows the windows on the desktop, and brings them to the front.
package desk

import (
	"image"
	"iter"
	"slices"
	"strings"
)

// A Window is a program's main window, not a panel or the desktop itself.
type Window struct {
	ID     uintptr
	PID    int
	Bounds image.Rectangle
	// Shown is false while the window is minimised or on another workspace.
	Shown, FullScreen bool
}

// Covered reports whether the frontmost window on a screen is full-screen.
func Covered(windows iter.Seq[Window], screen image.Rectangle) bool {
	for w := range windows {
		centre := w.Bounds.Min.Add(w.Bounds.Max).Div(2)
		if w.Shown && centre.In(screen) {
			return w.FullScreen
		}
	}
	return false
}

// Choose returns a window of the first process in owners that has any. It prefers the window with the
// id named, then a window whose title contains hint, and then the frontmost.
func Choose(windows []Window, title func(Window) string, owners []int, named uintptr, hint string) (Window, bool) {
	for _, owner := range owners {
		owned := slices.DeleteFunc(slices.Clone(windows), func(w Window) bool { return w.PID != owner })
		if len(owned) == 0 {
			continue
		}
		at := slices.IndexFunc(owned, func(w Window) bool { return w.ID == named })
		if at < 0 && len(owned) > 1 && hint != "" {
			at = slices.IndexFunc(owned, func(w Window) bool { return strings.Contains(title(w), hint) })
		}
		if at < 0 {
			return owned[0], true
		}
		return owned[at], true
	}
	return Window{}, false
}
