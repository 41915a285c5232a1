//go:build cgo

package desktop

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// newDozeTimer gives a function that has ring called after a time, in place of any call that is still to come.
// It uses a kernel timer, because a Go timer fires up to a millisecond late, and the runtime polls until it has.
func newDozeTimer(ring func()) (set func(time.Duration), err error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	go func() {
		timer := os.NewFile(uintptr(fd), "timer")
		var rings [8]byte
		for {
			_, _ = timer.Read(rings[:]) // fails only once it is closed, which it never is
			ring()
		}
	}()
	return func(after time.Duration) {
		setting := unix.ItimerSpec{Value: unix.NsecToTimespec(after.Nanoseconds())}
		_ = unix.TimerfdSettime(fd, 0, &setting, nil) // fails only for a bad descriptor or time
	}, nil
}
