package island

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/ui/widgets/theme"
)

const maxRadius = 20

var palette = theme.Island

// Radius gives the corner radius of an island of this height.
func Radius(height float32) float32 { return min(height/2, maxRadius) }

// A Mount says how the island sits around a screen's notch. With the zero Mount, the island floats below the edge.
type Mount struct {
	// Hugs says that the island hangs from the screen's edge.
	Hugs bool
	// Beside says that the content is beside the notch, not in the middle.
	Beside bool
	// Top is how far below the edge the content starts.
	Top float32
}

// Mount changes how the island sits, at once.
func (i *Island) Mount(mount Mount) {
	if mount != i.pill.mount {
		i.pill.mount = mount
		i.pill.layers.Refresh()
	}
}

// A pill is the island's body. Its content keeps its final size while the
// window grows or shrinks around it, so that text does not reflow.
type pill struct {
	widget.BaseWidget
	ground      *canvas.Rectangle
	layers      *fyne.Container
	contentSize fyne.Size
	mount       Mount

	tapped, dragged, dropped func()
}

func newPill(tapped, dragged, dropped func()) *pill {
	p := &pill{tapped: tapped, dragged: dragged, dropped: dropped}
	p.ExtendBaseWidget(p)
	// The hairline sets the island off from a dark window behind it.
	p.ground = &canvas.Rectangle{FillColor: palette.Background, StrokeColor: palette.Raised, StrokeWidth: 1}
	p.layers = container.New(pillLayout{p}, p.ground)
	return p
}

func (p *pill) setContent(content fyne.CanvasObject, size fyne.Size) {
	layers := p.layers.Objects
	unchanged := size == p.contentSize && layers[len(layers)-1] == content
	if content == nil || unchanged {
		return
	}
	p.contentSize = size
	p.layers.Objects = []fyne.CanvasObject{p.ground, content}
	p.layers.Refresh()
}

func (p *pill) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.layers) }

func (p *pill) Tapped(*fyne.PointEvent) { p.tapped() }

func (p *pill) Dragged(*fyne.DragEvent) { p.dragged() }

func (p *pill) DragEnd() { p.dropped() }

type pillLayout struct{ *pill }

func (pillLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSquareSize(1) }

func (l pillLayout) Layout(layers []fyne.CanvasObject, size fyne.Size) {
	at := fyne.NewPos(float32(int(size.Width-l.contentSize.Width)/2), l.mount.Top)
	above := float32(0)
	l.ground.CornerRadius = Radius(size.Height)
	l.ground.FillColor = palette.Background
	l.ground.StrokeWidth = 1
	if l.mount.Hugs { // as black as the notch, with its upper corners off the screen
		l.ground.FillColor = color.Black
		l.ground.StrokeWidth = 0
		above = l.ground.CornerRadius
	}
	if l.mount.Beside {
		at.X = 0
	}
	l.ground.Move(fyne.NewPos(0, -above))
	l.ground.Resize(size.AddWidthHeight(0, above))
	for _, content := range layers[1:] {
		content.Resize(l.contentSize)
		content.Move(at)
	}
}
