// Package overlay keeps a window above all others, at the top of a screen.
// The window takes the keyboard only when it is told to.
package overlay

import "image"

// Events are what an overlay reports, from a goroutine of its own.
type Events struct {
	// Pointer is called when the pointer enters or leaves the window. Fyne does not report leaving.
	Pointer func(inside bool)
	// Screens is called when the screens' layout changes.
	Screens func()
	// Windows is called when another window may have come to the front, or filled its screen.
	Windows func()
}

// A Screen is measured from the primary screen's top left, in pixels or, on macOS, points.
type Screen struct {
	Whole image.Rectangle
	// Free leaves out the desktop's panels.
	Free  image.Rectangle
	Notch image.Rectangle
}

// An Overlay is a window that [Adopt] has taken over. Its methods are for the goroutine that draws.
type Overlay interface {
	// Prepare must be called each time before the window is shown.
	Prepare()
	// Place moves and sizes the window in one step. Its corners take no clicks, and show what is behind.
	Place(frame image.Rectangle, radius int)
	// Conceal makes the window invisible until it is placed again.
	Conceal()
	// Screens returns at least one screen, with the primary screen first.
	Screens() []Screen
	// Pointer returns the pointer's place on the desktop.
	Pointer() image.Point
	// TakeKeyboard gives the window the keyboard. Call it only when the user has asked to type there.
	TakeKeyboard()
	// ReturnKeyboard gives the keyboard back, unless the user has already taken it elsewhere.
	ReturnKeyboard()
}
