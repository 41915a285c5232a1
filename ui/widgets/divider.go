package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"skerry/ui/widgets/theme"
)

const dividerWidth = 6

// A Divider is the edge between two panes, which can be dragged. It shows only under the pointer.
type Divider struct {
	widget.BaseWidget
	line    *canvas.Rectangle
	lit     color.NRGBA
	moved   func(x float32)
	dropped func()
}

// NewDivider makes a divider. While it is dragged, moved gets the pointer's distance from the left of the divider's
// container.
func NewDivider(p *theme.Palette, moved func(x float32), dropped func()) *Divider {
	d := &Divider{line: canvas.NewRectangle(color.Transparent), lit: p.Faint, moved: moved, dropped: dropped}
	d.ExtendBaseWidget(d)
	return d
}

// PlaceAt puts the divider just right of an edge, where it covers no scroll bar.
func (d *Divider) PlaceAt(x, height float32) {
	Place(d, fyne.NewPos(x, 0), fyne.NewSize(dividerWidth, height))
}

// CreateRenderer implements [fyne.Widget].
func (d *Divider) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.New(narrow{most: 2}, d.line))
}

// Cursor implements [desktop.Cursorable].
func (*Divider) Cursor() desktop.Cursor { return desktop.HResizeCursor }

// Dragged implements [fyne.Draggable].
func (d *Divider) Dragged(event *fyne.DragEvent) {
	origin := AreaOf(d).At.X - d.Position().X
	d.moved(event.AbsolutePosition.X - origin)
}

// DragEnd implements [fyne.Draggable].
func (d *Divider) DragEnd() { d.dropped() }

// MouseIn implements [desktop.Hoverable].
func (d *Divider) MouseIn(*desktop.MouseEvent) { d.paint(d.lit) }

// MouseMoved implements [desktop.Hoverable].
func (*Divider) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements [desktop.Hoverable].
func (d *Divider) MouseOut() { d.paint(color.Transparent) }

func (d *Divider) paint(tone color.Color) {
	d.line.FillColor = tone
	d.line.Refresh()
}
