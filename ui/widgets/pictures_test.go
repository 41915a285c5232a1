package widgets

import (
	"image"
	"image/color"
	"reflect"
	"testing"

	"fyne.io/fyne/v2/test"
)

func TestAGroundHasEveryPixelThatItsNearestCornerWould(t *testing.T) {
	g := &ground{fill: color.NRGBA{R: 200, A: 0xff}, ring: color.NRGBA{B: 200, A: 0xff}}
	for _, size := range []image.Point{{1, 1}, {7, 30}, {16, 16}, {41, 23}, {120, 64}} {
		for _, radius := range []float64{5, 8, 13.6} {
			radius = min(radius, float64(min(size.X, size.Y))/2)
			picture := g.paint(size.X, size.Y, radius, 2)
			for y := range size.Y {
				for x := range size.X {
					want := g.toneAt(min(x, size.X-1-x), min(y, size.Y-1-y), radius, 2)
					if got := picture.RGBAAt(x, y); got != want {
						t.Fatalf("%v with radius %v has %v at %d, %d, not %v", size, radius, got, x, y, want)
					}
				}
			}
		}
	}
}

func TestIconsThatShareTheirPicturesEachShowTheirOwnShapeColourAndSize(t *testing.T) {
	test.NewTempApp(t)
	red := color.NRGBA{R: 0xff, A: 0xff}
	icon := NewIcon(Dot, red)
	dot := icon.raster.Generator(14, 14)
	if dot.At(7, 7) != (color.RGBA{R: 0xff, A: 0xff}) || dot.At(0, 0) != (color.RGBA{}) {
		t.Fatalf("the dot has %v in its middle and %v in its corner", dot.At(7, 7), dot.At(0, 0))
	}
	if wide := icon.raster.Generator(60, 28); wide.At(30, 14) != dot.At(7, 7) || wide.At(14, 14) != dot.At(0, 0) {
		t.Error("it is not in the middle of a wider room")
	}
	for n := range 2 * maxIconPictures {
		icon.Set(Dot, color.NRGBA{G: uint8(n), B: uint8(n >> 8), A: 0xff})
		if got := icon.raster.Generator(14, 14).At(7, 7); got != color.RGBA(icon.ink) {
			t.Fatalf("it has %v for %v", got, icon.ink)
		}
	}
	if len(iconPictures) > maxIconPictures {
		t.Errorf("%d pictures are kept", len(iconPictures))
	}
	icon.Set(Ring, red)
	if reflect.DeepEqual(icon.raster.Generator(14, 14), dot) {
		t.Error("a ring looks like a dot")
	}
}
