//go:build cgo && !linux

package desktop

import (
	"errors"
	"time"
)

// newDozeTimer always fails, which keeps the loop awake. On these systems the pointer, the shortcuts and the tray are
// heard through the loop.
func newDozeTimer(func()) (func(time.Duration), error) { return nil, errors.ErrUnsupported }
