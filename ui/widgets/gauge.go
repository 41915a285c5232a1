package widgets

import (
	"fmt"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
)

// Dial gives a ring that is filled clockwise to a share, or a dotted one for a share that is not known.
func Dial(share float64, known bool) Shape {
	const radius, steps = 5, 50
	if !known {
		return `<circle stroke-width="1.2" stroke-dasharray="0.1 3" cx="7" cy="7" r="5"/>`
	}
	turn := min(max(math.Round(share*steps)/steps, 0.02), 0.995)
	sin, cos := math.Sincos(2 * math.Pi * turn)
	const svg = `<circle stroke-width="0.7" cx="7" cy="7" r="5"/>` +
		`<path stroke-width="2.6" stroke-linecap="butt" d="M7 2A5 5 0 %d 1 %.2f %.2f"/>`
	largeArc := int(turn + 0.5) // SVG's flag for more than half a turn
	return Shape(fmt.Sprintf(svg, largeArc, iconSize/2+radius*sin, iconSize/2-radius*cos))
}

// Bar is a thin strip that is filled to a share.
func Bar(share float64, ink, track color.NRGBA) *fyne.Container {
	return container.New(bar(min(max(share, 0), 1)), canvas.NewRectangle(track), canvas.NewRectangle(ink))
}

type bar float32

func (bar) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(24, 4) }

func (b bar) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Resize(size)
	objects[1].Resize(fyne.NewSize(size.Width*float32(b), size.Height))
}
