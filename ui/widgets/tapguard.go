package widgets

import (
	"time"

	"fyne.io/fyne/v2"
)

// SettleTime is how long something that has appeared or moved under a finger takes no tap.
const SettleTime = 300 * time.Millisecond

// A tapGuard keeps a tap from landing on what has only just appeared, as the second half of a double tap would.
type tapGuard struct {
	loop    Loop
	holding Alarm
}

// guardsByCanvas is used only on the loop.
var guardsByCanvas = map[fyne.Canvas]*tapGuard{}

// GuardTaps turns [HoldTaps] on for a touch screen.
func GuardTaps(loop Loop, canvas fyne.Canvas) { guardsByCanvas[canvas] = &tapGuard{loop: loop} }

// HoldTaps has all tiles of a guarded screen ignore taps for a moment.
func HoldTaps(canvas fyne.Canvas) {
	if guard := guardsByCanvas[canvas]; guard != nil {
		guard.holding.Set(guard.loop, SettleTime, func() {})
	}
}

func holdsTaps(canvas fyne.Canvas) bool {
	guard := guardsByCanvas[canvas]
	return guard != nil && guard.holding.Pending()
}
