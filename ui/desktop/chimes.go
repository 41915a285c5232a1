//go:build cgo

package desktop

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"skerry/core"
	"skerry/platform/sound"
	"skerry/ui/present"
)

// restTime keeps a burst of news to one chime.
const restTime = 2 * time.Second

type chimes struct{ playing atomic.Bool }

func (c *chimes) play(ctx context.Context, settings core.Settings, items []present.News) {
	asking, audible := present.Audible(settings, items, time.Now())
	if !audible || c.playing.Swap(true) {
		return
	}
	go func() {
		defer c.playing.Store(false)
		if err := map[bool]sound.Chime{true: sound.Asking, false: sound.Finished}[asking].Play(ctx); err != nil {
			slog.Info("cannot play a sound", "error", err)
		}
		time.Sleep(restTime)
	}()
}
