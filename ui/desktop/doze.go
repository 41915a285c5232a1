//go:build cgo

package desktop

import (
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
)

// longestDoze is how late Fyne may hear of what does not come through a dozer, such as a click in the tray's menu.
const longestDoze = 100 * time.Millisecond

// A dozer holds Fyne's loop still while there is nothing to do. Left alone, the loop polls sixty times a second.
type dozer struct {
	queue   func(func()) // runs a call on the loop
	longest time.Duration
	waiting atomic.Int64 // calls that are queued and have not run yet
	wake    chan struct{}
	undrawn bool // a call has run since the last frame
}

func newDozer(queue func(func()), longest time.Duration) *dozer {
	return &dozer{queue: queue, longest: longest, wake: make(chan struct{}, 1)}
}

// start has the loop doze before each frame at which allowed is true. An animation is Fyne's only call at that point.
func (z *dozer) start(allowed func() bool) {
	everyFrame := fyne.NewAnimation(time.Hour, func(float32) {
		if allowed() {
			z.doze()
		}
	})
	everyFrame.RepeatCount = fyne.AnimationRepeatForever
	everyFrame.Start()
}

// do runs f on the loop, and wakes the loop for it. Any goroutine may call it.
func (z *dozer) do(f func()) {
	z.waiting.Add(1)
	z.queue(func() { z.run(f) })
	z.rouse()
}

// doAndWait is like do, and returns when f has. It is not for the loop.
func (z *dozer) doAndWait(f func()) {
	z.waiting.Add(1)
	z.rouse()
	fyne.DoAndWait(func() { z.run(f) })
}

func (z *dozer) run(f func()) {
	z.waiting.Add(-1)
	z.undrawn = true
	f()
}

func (z *dozer) rouse() {
	select {
	case z.wake <- struct{}{}:
	default:
	}
}

// doze returns when there is a call to run or a frame to draw, or after the longest time.
func (z *dozer) doze() {
	select {
	case <-z.wake: // from a call that has run, or that is counted below
	default:
	}
	if z.undrawn || z.waiting.Load() > 0 {
		z.undrawn = false
		return
	}
	select {
	case <-z.wake:
	case <-time.After(z.longest):
	}
}
