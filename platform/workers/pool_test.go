package workers_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"

	"skerry/platform/workers"
)

// A bubble fails if any of its goroutines is left at the end.
func TestEveryTaskStartsAtOnceAndNoGoroutineOutlastsThePool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const many = 100
		var p workers.Pool
		var started, ended atomic.Int64
		for round := int64(1); round <= 3; round++ {
			release := make(chan struct{})
			for range many {
				p.Go(func() {
					started.Add(1)
					<-release
					ended.Add(1)
				})
			}
			synctest.Wait()
			if started.Load() != round*many {
				t.Fatalf("in round %d, %d have started", round, started.Load())
			}
			close(release)
		}
		p.Close()
		if ended.Load() != started.Load() {
			t.Errorf("only %d have ended", ended.Load())
		}
	})
}
