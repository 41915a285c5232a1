//go:build cgo

package desktop

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheLoopDozesOnlyWhileNothingIsToBeRunOrDrawn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queued := make(chan func(), 9)
		z := newDozer(func(f func()) { queued <- f })
		timer := time.AfterFunc(time.Hour, z.wakeUp)
		z.setTimer = func(after time.Duration) { timer.Reset(after) }
		var ran []int
		call := func(n int) { z.do(func() { ran = append(ran, n) }) }
		dozes := func(when string, want time.Duration) {
			t.Helper()
			began := time.Now()
			z.doze()
			if got := time.Since(began); got != want {
				t.Errorf("%s, it dozed for %v and not %v", when, got, want)
			}
		}
		dozes("with nothing to do", longestDoze)

		time.AfterFunc(time.Millisecond, func() { call(1) })
		dozes("until a call came", time.Millisecond)
		call(2)
		call(3)
		dozes("with calls waiting", 0)
		(<-queued)()
		(<-queued)()
		dozes("after their frame", longestDoze)

		call(4)
		(<-queued)()
		dozes("before a call's frame", 0)
		dozes("after that frame", longestDoze)
		if !slices.Equal(ran, []int{1, 2, 3, 4}) {
			t.Errorf("the calls ran as %v", ran)
		}
	})
}

func TestNoCallRunsOnceTheLoopHasStopped(t *testing.T) {
	var queued []func()
	z := newDozer(func(f func()) { queued = append(queued, f) })
	z.do(func() { t.Error("a call ran that was waiting") })
	z.stop()
	z.do(func() { t.Error("a later call ran") })
	if len(queued) != 1 {
		t.Fatalf("%d calls reached Fyne", len(queued))
	}
	queued[0]()
}
