package widgets

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

const ringWidth = 2

// A ground is a rounded rectangle behind something. It is a raster because Fyne's own shapes blend their smooth edges
// into the window's transparency too, so the desktop would show through the island around each shape.
type ground struct {
	*canvas.Raster
	fill, ring color.NRGBA
}

func newGround(fill color.NRGBA, radius float32) *ground {
	g := &ground{fill: fill}
	g.Raster = NewRaster(func(width, height int) image.Image {
		if g.fill.A == 0 && g.ring.A == 0 {
			return image.NewRGBA(image.Rect(0, 0, 1, 1))
		}
		scale := float64(width) / float64(max(g.Size().Width, 1))
		largest := float64(min(width, height)) / 2
		return g.paint(width, height, min(float64(radius)*scale, largest), ringWidth*scale)
	})
	g.ScaleMode = canvas.ImageScalePixels
	return g
}

// set changes the colours. The zero colour is none.
func (g *ground) set(fill, ring color.NRGBA) {
	if fill != g.fill || ring != g.ring {
		g.fill = fill
		g.ring = ring
		g.Refresh()
	}
}

// paint computes one corner. The other corners mirror it, and the edges between them repeat its last pixels.
func (g *ground) paint(width, height int, radius, ring float64) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	row := func(y int) []byte { return picture.Pix[y*picture.Stride : (y+1)*picture.Stride] }
	corner := int(max(radius, ring)) + 2
	for y := range (height + 1) / 2 {
		if y >= corner {
			copy(row(y), row(y-1)) // below the corner, all rows are alike
		} else {
			var tone color.RGBA
			for x := range (width + 1) / 2 {
				if x < corner {
					tone = g.toneAt(x, y, radius, ring)
				}
				picture.SetRGBA(x, y, tone)
				picture.SetRGBA(width-1-x, y, tone)
			}
		}
		copy(row(height-1-y), row(y))
	}
	return picture
}

// toneAt gives the colour of a pixel in the upper left quarter.
func (g *ground) toneAt(x, y int, radius, ring float64) color.RGBA {
	edge := g.fill
	if g.ring.A != 0 {
		edge = g.ring
	}
	dx := max(radius-float64(x)-0.5, 0)
	dy := max(radius-float64(y)-0.5, 0)
	depth := radius - math.Hypot(dx, dy) // how far inside the edge the pixel's centre is
	outer := min(max(depth+0.5, 0), 1)
	inner := min(max(depth-ring+0.5, 0), 1)
	return blend(edge, outer-inner, g.fill, inner)
}

// blend adds two colours that each cover a share of a pixel.
func blend(a color.NRGBA, shareA float64, b color.NRGBA, shareB float64) color.RGBA {
	shareA = shareA * float64(a.A) / 0xff
	shareB = shareB * float64(b.A) / 0xff
	sum := func(x, y uint8) uint8 { return uint8(math.Round(float64(x)*shareA + float64(y)*shareB)) }
	return color.RGBA{R: sum(a.R, b.R), G: sum(a.G, b.G), B: sum(a.B, b.B), A: sum(0xff, 0xff)}
}

// Panel puts an object on a rectangle of one tone.
func Panel(tone color.NRGBA, radius float32, object fyne.CanvasObject) *fyne.Container {
	if radius == 0 {
		return Stack(canvas.NewRectangle(tone), object)
	}
	return Stack(newGround(tone, radius).Raster, object)
}
