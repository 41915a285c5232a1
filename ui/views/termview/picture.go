package termview

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"skerry/ui/widgets"
)

const (
	// Fewer rows to a band would leave out more blanks, but each band has a cost of its own.
	bandRows = 4
	// Bands lie this share of a pixel early, so that two edges that meet are never rounded different ways.
	nudge = 0.02
)

// A picture draws a terminal as bands of rows, each cut down to the cells that are not blank.
// Fyne paints every pixel of every object at each frame, and uploads the whole of a picture that has changed.
type picture struct {
	*glyphs
	placing
	ground  *canvas.Rectangle
	bands   []*band
	objects []fyne.CanvasObject
	looks   []look // room to work in
	onPaint func()
}

// A placing says where cells go, and how large they are.
type placing struct {
	origin  image.Point // in pixels
	density float32     // pixels to a point
	scale   float32     // of letters
	grid    image.Point // columns and rows
}

type band struct {
	raster *canvas.Raster
	pixels image.RGBA
	looks  []look // row after row
}

// newPicture makes an empty one. It calls onPaint whenever Fyne takes a part of it.
func newPicture(onPaint func()) *picture {
	p := &picture{ground: canvas.NewRectangle(ground), onPaint: onPaint}
	p.objects = []fyne.CanvasObject{p.ground}
	return p
}

func (p *picture) clear() {
	for _, b := range p.bands {
		b.raster.Refresh() // which frees its texture
	}
	p.placing = placing{}
	p.bands = nil
	p.looks = nil
	p.objects = []fyne.CanvasObject{p.ground}
	p.ground.Refresh()
}

// place starts afresh, with blank bands.
func (p *picture) place(where placing) {
	p.clear()
	p.placing = where
	if p.glyphs == nil || p.glyphs.scale != where.scale {
		p.glyphs = newGlyphs(where.scale)
	}
	for top := 0; top < where.grid.Y; top += bandRows {
		b := &band{}
		b.raster = widgets.NewRaster(func(int, int) image.Image {
			p.onPaint()
			return &b.pixels
		})
		b.raster.ScaleMode = canvas.ImageScalePixels
		p.bands = append(p.bands, b)
		p.objects = append(p.objects, b.raster)
	}
}

// show paints the bands that have changed, and reports whether there were any.
func (p *picture) show(f *frame, where placing, selection span, focused bool) (changed bool) {
	if where != p.placing {
		p.place(where)
	}
	for i, b := range p.bands {
		top := i * bandRows
		p.looks = p.looks[:0]
		for y := top; y < min(top+bandRows, p.grid.Y); y++ {
			p.looks = appendLooks(p.looks, f, y, selection, focused)
		}
		if !slices.Equal(p.looks, b.looks) {
			p.looks, b.looks = b.looks, p.looks
			p.paint(b, top)
			changed = true
		}
	}
	return changed
}

func (p *picture) paint(b *band, top int) {
	cells := inked(b.looks, p.grid.X)
	size := image.Pt(cells.Dx()*p.cell.X, cells.Dy()*p.cell.Y)
	length := 4 * size.X * size.Y
	pix := slices.Grow(b.pixels.Pix[:0], length)[:length]
	clear(pix)
	b.pixels = image.RGBA{Pix: pix, Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
	painter := &brush{glyphs: p.glyphs, picture: &b.pixels}
	for y := cells.Min.Y; y < cells.Max.Y; y++ {
		row := b.looks[y*p.grid.X:]
		painter.paintRow(y-cells.Min.Y, row[cells.Min.X:cells.Max.X])
	}
	at := p.origin.Add(image.Pt(cells.Min.X*p.cell.X, (top+cells.Min.Y)*p.cell.Y))
	b.raster.Move(fyne.NewPos((float32(at.X)-nudge)/p.density, (float32(at.Y)-nudge)/p.density))
	b.raster.Resize(fyne.NewSize(float32(size.X)/p.density, float32(size.Y)/p.density))
	b.raster.Refresh()
}

// inked gives the smallest rectangle of cells that holds all those that are not blank.
func inked(looks []look, columns int) (cells image.Rectangle) {
	for y := range len(looks) / columns {
		row := looks[y*columns : (y+1)*columns]
		from, to := 0, columns
		for from < to && row[from].blank() {
			from++
		}
		for from < to && row[to-1].blank() {
			to--
		}
		if from < to {
			end := to - 1 + max(row[to-1].cells, 1) // of the last letter, which may be wide
			cells = cells.Union(image.Rect(from, y, min(end, columns), y+1))
		}
	}
	return cells
}

// Layout implements [fyne.WidgetRenderer].
func (p *picture) Layout(size fyne.Size) { p.ground.Resize(size) }

// MinSize implements [fyne.WidgetRenderer].
func (*picture) MinSize() fyne.Size { return fyne.NewSquareSize(1) }

// Objects implements [fyne.WidgetRenderer].
func (p *picture) Objects() []fyne.CanvasObject { return p.objects }

// Refresh implements [fyne.WidgetRenderer].
func (p *picture) Refresh() {
	for _, object := range p.objects {
		object.Refresh()
	}
}

// Destroy implements [fyne.WidgetRenderer].
func (*picture) Destroy() {}
