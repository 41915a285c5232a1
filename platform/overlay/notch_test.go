package overlay_test

import (
	"image"
	"testing"

	"skerry/platform/overlay"
)

func TestNoContentIsBehindANotch(t *testing.T) {
	whole := image.Rect(0, 0, 1512, 982)
	screen := overlay.Screen{
		Whole: whole,
		Free:  overlay.Flip(image.Rect(0, 0, 1512, 944), 982),
		Notch: overlay.NotchBetween(whole, image.Pt(663, 32), image.Pt(664, 32)),
	}
	for _, share := range []float64{0.5, 0.48, 0} {
		for width := 44; width <= 560; width += 3 {
			size := image.Pt(width, 32+width/4)
			at := overlay.Arrange(screen, share, size, 6)
			offset := image.Pt(0, at.Top)
			if !at.Beside {
				offset.X = (at.Frame.Dx() - width) / 2
			}
			content := image.Rectangle{Max: size}.Add(at.Frame.Min).Add(offset)
			visible := !content.Overlaps(screen.Notch) && content.In(at.Frame) && at.Frame.In(whole)
			centred := share == 0.5
			if !visible || screen.Notch.In(at.Frame) != centred || at.Hugs != centred {
				t.Fatalf("%v at %v is %+v", size, share, at)
			}
		}
	}
	if plain := overlay.NotchBetween(whole, image.Point{}, image.Point{}); !plain.Empty() {
		t.Errorf("a plain screen has the notch %v", plain)
	}
}
