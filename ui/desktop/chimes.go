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

// chimes plays the sounds for news, one at a time.
type chimes struct{ playing atomic.Bool }

func (c *chimes) play(ctx context.Context, settings core.Settings, items []present.News) {
	asking, audible := present.Audible(settings, items, time.Now())
	if !audible || c.playing.Swap(true) {
		return
	}
	chime := sound.Finished
	if asking {
		chime = sound.Asking
	}
	go func() {
		defer c.playing.Store(false)
		if err := chime.Play(ctx); err != nil {
			slog.Info("cannot play a sound", "error", err)
		}
		time.Sleep(restTime)
	}()
}
