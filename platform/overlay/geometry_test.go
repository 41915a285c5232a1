package overlay

import (
	"image"
	"testing"
)

func TestTheFrameStaysOnItsScreen(t *testing.T) {
	screen := image.Rect(1920, 30, 2920, 800)
	for share, left := range map[float64]int{0: 1926, 0.3: 2120, 0.5: 2320, 1: 2714} {
		if got := Frame(screen, share, image.Pt(200, 40), 6); got != image.Rect(left, 36, left+200, 76) {
			t.Errorf("at %v: %v", share, got)
		}
	}
	for x, want := range map[int]float64{0: 0, 2220: 0.3, 2428: 0.5, 9999: 1} {
		if got := Share(screen, x); got != want {
			t.Errorf("at %d: %v", x, got)
		}
	}
}
