package main

import (
	"context"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"skerry/core"
	"skerry/ui/widgets"
)

const (
	// A screen is complete once nothing has happened for this long.
	quietTime = 30 * time.Millisecond
	// Timers that are set further ahead than this are no part of opening a screen.
	shortTimer = 175 * time.Millisecond
)

// A stopwatch is the views' loop and client. It notes when the last of their work was painted.
type stopwatch struct {
	widgets.FyneLoop
	core.Client
	pending   atomic.Int32   // counts the queries and short timers that are under way
	probe     *canvas.Raster // the probe of the window in front
	unpainted bool
	paintedAt time.Time
}

// newProbe returns a raster of one pixel, which tells the stopwatch when its window is painted.
// Fyne asks for the pixel while it paints, and runs other work only after that frame.
func (w *stopwatch) newProbe() *canvas.Raster {
	probe := canvas.NewRaster(func(int, int) image.Image {
		if w.unpainted {
			w.unpainted = false
			fyne.Do(func() { w.paintedAt = time.Now() })
		}
		return image.NewRGBA(image.Rect(0, 0, 1, 1))
	})
	probe.Resize(fyne.NewSquareSize(1))
	return probe
}

// run does some work of the views, and asks for a frame so that the end of its painting can be noted.
func (w *stopwatch) run(work func()) {
	work()
	w.unpainted = true
	w.paintedAt = time.Time{}
	w.probe.Refresh()
}

func (w *stopwatch) isQuiet() bool {
	idle := w.pending.Load() == 0
	painted := !w.unpainted && !w.paintedAt.IsZero()
	return idle && painted && time.Since(w.paintedAt) > quietTime
}

// Do implements [widgets.Loop].
func (w *stopwatch) Do(work func()) { fyne.Do(func() { w.run(work) }) }

// After implements [widgets.Loop].
func (w *stopwatch) After(wait time.Duration, work func()) (cancel func()) {
	if wait > shortTimer {
		return w.FyneLoop.After(wait, work)
	}
	w.pending.Add(1)
	over := sync.OnceFunc(func() { w.pending.Add(-1) })
	stop := w.FyneLoop.After(wait, func() {
		over()
		w.run(work)
	})
	return func() {
		over()
		stop()
	}
}

// Ask implements [core.Client].
func (w *stopwatch) Ask(ctx context.Context, query core.Query, answer any) error {
	w.pending.Add(1)
	defer w.pending.Add(-1)
	return w.Client.Ask(ctx, query, answer)
}
