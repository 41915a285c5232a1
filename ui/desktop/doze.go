//go:build cgo

package desktop

import (
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"skerry/ui/widgets"
)

// longestDoze is how late Fyne may hear of an event that does not come through the dozer, such as a click in the
// tray's menu.
const longestDoze = 100 * time.Millisecond

// A dozer holds Fyne's loop still while there is nothing to do. Left alone, the loop polls sixty times a second.
type dozer struct {
	queue    func(func()) // runs a call on the loop, while that is awake
	setTimer func(time.Duration)
	wake     chan struct{}
	undrawn  bool // a call has run since the last frame

	mutex   sync.Mutex
	calls   []func()
	dozing  bool
	stopped bool
}

func newDozer(queue func(func())) *dozer { return &dozer{queue: queue, wake: make(chan struct{}, 1)} }

// start has the loop doze before each frame at which allowed gives true.
// It uses an animation, because that is the only callback that Fyne runs before each frame.
func (z *dozer) start(allowed func() bool) {
	var err error
	z.setTimer, err = newDozeTimer(z.wakeUp)
	if err != nil {
		return // without a timer, the loop keeps polling
	}
	everyFrame := fyne.NewAnimation(time.Hour, func(float32) {
		if allowed() {
			z.doze()
		}
	})
	everyFrame.RepeatCount = fyne.AnimationRepeatForever
	everyFrame.Start()
}

// do runs f on the loop, after all earlier calls. Any goroutine may call it.
func (z *dozer) do(f func()) {
	z.mutex.Lock()
	if z.stopped {
		z.mutex.Unlock()
		return
	}
	z.calls = append(z.calls, f)
	dozing := z.dozing
	z.mutex.Unlock()
	if dozing {
		z.wakeUp()
	} else {
		z.queue(z.runCalls)
	}
}

// stop drops the calls that wait, and all later ones. Once Fyne's loop has ended and the windows are gone,
// Fyne would run them on their callers' goroutines.
func (z *dozer) stop() {
	z.mutex.Lock()
	defer z.mutex.Unlock()
	z.stopped = true
	z.calls = nil
}

func (z *dozer) wakeUp() {
	select {
	case z.wake <- struct{}{}:
	default:
	}
}

func (z *dozer) runCalls() {
	z.mutex.Lock()
	calls := z.calls
	z.calls = nil
	z.mutex.Unlock()
	for _, call := range calls {
		z.undrawn = true
		call()
	}
}

// doze waits for a call and runs it. It does not wait if the next frame already has something to draw.
func (z *dozer) doze() {
	z.mutex.Lock()
	idle := !z.undrawn && len(z.calls) == 0
	z.dozing = idle
	z.mutex.Unlock()
	if idle {
		z.setTimer(longestDoze)
		<-z.wake
		z.mutex.Lock()
		z.dozing = false
		z.mutex.Unlock()
	}
	z.runCalls()
	z.undrawn = false
}

// doAndWait runs f on the loop, and returns when f has returned. Do not call it from the loop.
func doAndWait(loop widgets.Loop, f func()) {
	done := make(chan struct{})
	loop.Do(func() {
		defer close(done)
		f()
	})
	<-done
}
