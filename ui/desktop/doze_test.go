//go:build cgo

package desktop

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTheLoopDozesOnlyWhileNothingIsToBeRunOrDrawn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queued := make(chan func(), 1)
		z := newDozer(func(f func()) { queued <- f }, time.Minute)
		dozes := func(when string, want time.Duration) {
			t.Helper()
			began := time.Now()
			z.doze()
			if got := time.Since(began); got != want {
				t.Errorf("%s, it dozed for %v and not %v", when, got, want)
			}
		}
		dozes("with nothing to do", time.Minute)

		ran := false
		time.AfterFunc(time.Second, func() { z.do(func() { ran = true }) })
		dozes("until a call came", time.Second)
		dozes("with a call queued", 0)
		dozes("with the call still queued", 0)
		(<-queued)()
		if !ran {
			t.Error("the call did not run")
		}
		dozes("before the call's frame", 0)
		dozes("after that frame", time.Minute)
	})
}
