package textview

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	thumbWidth  = 4
	leastThumb  = 24
	iconSize    = 14
	boxRadius   = 8
	litOverhang = 6
)

// A pen draws with objects that it keeps from one frame to the next.
type pen struct {
	objects    []fyne.CanvasObject
	rectangles pool[*canvas.Rectangle]
	texts      pool[*canvas.Text]
	icons      pool[*widgets.Icon]
}

type pool[T any] struct {
	all  []T
	used int
}

func (p *pool[T]) take(fresh func() T) T {
	p.used++
	if p.used > len(p.all) {
		p.all = append(p.all, fresh())
	}
	return p.all[p.used-1]
}

func (p *pen) put(object fyne.CanvasObject, x, y, width, height float32) {
	round := func(v float32) float32 { return float32(math.Round(float64(v))) } // text between pixels is blurred
	object.Move(fyne.NewPos(round(x), round(y)))
	object.Resize(fyne.NewSize(width, height))
	p.objects = append(p.objects, object)
}

func (p *pen) fill(tone color.NRGBA, radius, x, y, width, height float32) {
	r := p.rectangles.take(func() *canvas.Rectangle { return &canvas.Rectangle{} })
	r.FillColor = tone
	r.CornerRadius = radius
	p.put(r, x, y, width, height)
}

func (p *pen) write(span Span, x, y, width, height float32) {
	t := p.texts.take(func() *canvas.Text { return &canvas.Text{} })
	t.Color = span.Ink
	t.TextSize = span.Face.Size
	t.TextStyle = span.Face.Style
	widgets.SetText(t, widgets.Anchored(drawn(span.Text)))
	p.put(t, x, y, width, height)
}

type renderer struct{ *View }

func (renderer) MinSize() fyne.Size { return fyne.NewSize(0, 0) }

func (renderer) Destroy() {}

func (r renderer) Objects() []fyne.CanvasObject { return r.pen.objects }

func (r renderer) Refresh() {
	r.Layout(r.Size())
	canvas.Refresh(r.View)
}

func (r renderer) Layout(size fyne.Size) {
	r.settle(size)
	p := &r.pen
	p.objects, p.rectangles.used, p.texts.used, p.icons.used = nil, 0, 0, 0
	for _, b := range r.visible {
		if len(b.lines) > 0 && b.lines[0].Flag.A != 0 {
			top := max(b.y+b.lines[0].Gap, 0)
			p.fill(b.lines[0].Flag, 0, r.Side/2-thumbWidth/2, top, thumbWidth-1, min(b.y+b.height, size.Height)-top)
		}
		for _, box := range b.boxes {
			line := b.lines[box.line]
			top := max(b.y+box.top, -2*boxRadius)
			bottom := min(b.y+box.bottom, size.Height+2*boxRadius)
			if top < bottom {
				p.fill(line.Box, boxRadius, r.Side+line.BoxIndent, top, r.laidFor-line.BoxIndent, bottom-top)
			}
		}
		for _, row := range b.rows {
			if y := b.y + row.y; y+row.height > 0 && y < size.Height {
				r.drawGround(b, row, y)
				r.drawText(b, row, y)
			}
		}
	}
	if from, to := r.thumb(); from > 0 || !r.atEnd && len(r.visible) > 0 {
		height := max((to-from)*size.Height, leastThumb)
		tone := r.palette.Hover
		if r.focused {
			tone = r.palette.Faint
		}
		p.fill(
			tone,
			thumbWidth/2,
			size.Width-thumbWidth-2,
			min(from/max(1-(to-from), 0.001), 1)*(size.Height-height),
			thumbWidth,
			height,
		)
	}
}

func (r renderer) drawGround(b placed, row row, y float32) {
	line, here := b.lines[row.line], spot{block: b.index, line: row.line}
	tone := line.Ground
	x := float32(0)
	width := r.Size().Width
	radius := float32(0)
	switch {
	case line.Box.A != 0:
		x = r.Side + line.BoxIndent
		width = r.laidFor - line.BoxIndent
	case line.Tap != nil && line.Roomy && line.OneRow:
		x = r.Side - litOverhang
		width = r.laidFor + 2*litOverhang
		radius = 6
	}
	if r.focused && r.hasCursor && r.cursor == here {
		tone = r.palette.Hover
	} else if line.Tap != nil && tone.A == 0 && r.hovering && r.hovered == here {
		tone = theme.Mix(r.palette.Panel, r.palette.Raised, 0.5)
	}
	if tone.A != 0 {
		r.pen.fill(tone, radius, x, y, width, row.height)
	}
}

func (r renderer) drawText(b placed, row row, y float32) {
	p := &r.pen
	line := b.lines[row.line]
	pieces := b.pieces(row)
	for _, piece := range pieces {
		if piece.Ground.A != 0 {
			p.fill(piece.Ground, 3, r.Side+piece.x-1, y+1, piece.width+2, row.height-2)
		}
	}
	if from, to, some := r.selectedIn(b.index, row); some {
		left := xOf(pieces, from, line.Indent)
		p.fill(
			theme.Mix(r.palette.Background, r.palette.Blue, 0.35),
			0,
			r.Side+left,
			y,
			max(xOf(pieces, to, line.Indent)-left, 3),
			row.height,
		)
	}
	for _, piece := range pieces {
		p.write(piece.Span, r.Side+piece.x, y, piece.width, row.height)
		if piece.Struck {
			p.fill(piece.Ink, 0, r.Side+piece.x, y+row.height/2, piece.width, 1)
		} else if piece.Link != "" {
			p.fill(r.palette.Faint, 0, r.Side+piece.x, y+row.height-3, piece.width, 1)
		}
	}
	if row.from > 0 {
		return
	}
	for _, label := range line.Labels {
		width := label.Face.Width(label.Text)
		p.write(label.Span, r.Side+label.Right-width, y, width, row.height)
	}
	if line.Mark != "" {
		icon := p.icons.take(func() *widgets.Icon { return widgets.NewIcon(line.Mark, line.MarkInk) })
		icon.Set(line.Mark, line.MarkInk)
		p.put(icon, r.Side+line.Indent-markWidth, y+(row.height-iconSize)/2, iconSize, iconSize)
	}
	if right := r.Side + r.laidFor; line.Trail != "" {
		if line.Box.A != 0 {
			right -= boxSide
		}
		width := widgets.Detail.Width(line.Trail)
		p.write(Span{Text: line.Trail, Face: widgets.Detail, Ink: r.palette.Dim}, right-width, y, width, row.height)
	}
}

// xOf gives where an offset in a line is drawn.
func xOf(pieces []piece, offset int, x float32) float32 {
	for _, p := range pieces {
		if offset < p.offset+len(p.Text) {
			return p.x + p.Face.Width(drawn(p.Text[:max(offset-p.offset, 0)]))
		}
		x = p.x + p.width
	}
	return x
}
