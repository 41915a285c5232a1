//go:build cgo && !linux

package desktop

import (
	"errors"
	"time"
)

// newDozeTimer keeps the loop awake on systems where the pointer, the shortcuts and the tray are heard through it.
func newDozeTimer(func()) (func(time.Duration), error) { return nil, errors.ErrUnsupported }
