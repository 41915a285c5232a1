package service

import (
	"runtime/debug"
	"testing"
	"testing/synctest"
	"time"

	"skerry/core"
	"skerry/core/hub"
)

type discardingStore struct{ hub.Store }

func (discardingStore) Save(core.StoreBatch) error { return nil }

func TestGarbageGathersOnlyWhileThereIsAFlood(t *testing.T) {
	const usual = 77
	before := debug.SetGCPercent(usual)
	defer debug.SetGCPercent(before)
	synctest.Test(t, func(t *testing.T) {
		gauge := &floodGauge{Store: discardingStore{}}
		for _, step := range []struct{ entries, want int }{
			{10, usual}, {floodEntries, floodGarbage}, {floodEntries, floodGarbage}, {10, usual},
		} {
			_ = gauge.Save(core.StoreBatch{Entries: make([]core.Entry, step.entries)})
			time.Sleep(2 * time.Second)
			synctest.Wait()
			if got := debug.SetGCPercent(step.want); got != step.want {
				t.Errorf("after %d entries it is %d", step.entries, got)
			}
		}
	})
}
