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
	thumbWidth = 4
	leastThumb = 24
	iconSize   = 14
	boxRadius  = 8
	// hoverOverhang is how far the highlight of a list's row reaches past its text.
	hoverOverhang = 6
)

// A pen draws with canvas objects that it reuses from one frame to the next.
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

// reset begins a frame.
func (p *pen) reset() {
	p.objects = nil
	p.rectangles.used = 0
	p.texts.used = 0
	p.icons.used = 0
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
	widgets.SetText(t, widgets.Anchored(expandTabs(span.Text)))
	p.put(t, x, y, width, height)
}

func (p *pen) icon(shape widgets.Shape, ink color.NRGBA, x, y float32) {
	icon := p.icons.take(func() *widgets.Icon { return widgets.NewIcon(shape, ink) })
	icon.Set(shape, ink)
	p.put(icon, x, y, iconSize, iconSize)
}

type renderer struct {
	*pane
	widget fyne.Widget // the pane or the view around it, whichever is on the canvas
}

func (renderer) MinSize() fyne.Size { return fyne.NewSize(0, 0) }

func (renderer) Destroy() {}

func (r renderer) Objects() []fyne.CanvasObject { return r.pen.objects }

func (r renderer) Refresh() {
	r.Layout(r.Size())
	canvas.Refresh(r.widget)
}

func (r renderer) Layout(size fyne.Size) {
	r.findVisible(size)
	r.pen.reset()
	for _, b := range r.visible {
		r.drawFlag(b, size.Height)
		r.drawBoxes(b, size.Height)
		r.drawFills(b, size.Height)
		for _, row := range b.rows {
			if y := b.y + row.y; y+row.height > 0 && y < size.Height {
				r.drawRow(b, row, y)
			}
		}
	}
	r.drawThumb(size)
}

func (r renderer) drawFlag(b placed, height float32) {
	if len(b.lines) == 0 || b.lines[0].Flag.A == 0 {
		return
	}
	top := max(b.y+b.lines[0].Gap, 0)
	bottom := min(b.y+b.height, height)
	r.pen.fill(b.lines[0].Flag, 0, r.Side-r.leastSide/2-thumbWidth/2, top, thumbWidth-1, bottom-top)
}

func (r renderer) drawBoxes(b placed, height float32) {
	for _, box := range b.boxes {
		line := b.lines[box.line]
		top := max(b.y+box.top, -2*boxRadius)
		bottom := min(b.y+box.bottom, height+2*boxRadius)
		if top < bottom {
			r.pen.fill(line.Box, boxRadius, r.Side+line.BoxIndent, top, r.textWidth-line.BoxIndent, bottom-top)
		}
	}
}

func (r renderer) drawFills(b placed, height float32) {
	for _, f := range b.fills {
		top := max(b.y+f.y, 0)
		bottom := min(b.y+f.y+f.height, height)
		if top < bottom {
			r.pen.fill(f.tone, 0, r.Side+f.x, top, f.width, bottom-top)
		}
	}
}

func (r renderer) drawThumb(size fyne.Size) {
	from, to := r.thumb()
	moreBelow := !r.atEnd && len(r.visible) > 0
	if from <= 0 && !moreBelow {
		return
	}
	tone := r.thumbTone
	if r.focused {
		tone = r.palette.Faint
	}
	inView := to - from
	height := max(inView*size.Height, leastThumb)
	progress := min(from/max(1-inView, 0.001), 1)
	r.pen.fill(tone, thumbWidth/2, size.Width-thumbWidth-2, progress*(size.Height-height), thumbWidth, height)
}

func (r renderer) drawRow(b placed, row row, y float32) {
	line := b.lines[row.line]
	pieces := b.pieces(row)
	if row.cellLeft == 0 { // a later cell's ground would cover the cells before it
		r.drawGround(b, row, y)
	}
	r.drawHighlights(b, row, pieces, y)
	if row.from == 0 {
		r.drawMargin(line, y, row.height)
	}
	r.drawText(pieces, y, row.height)
	if row.from == 0 && line.Trail != "" {
		r.drawTrail(line, y, row.height)
	}
	if row.from == 0 && line.Copy != "" {
		r.drawCopy(line, spot{block: b.index, line: row.line}, y, row.height)
	}
	if row.heading != "" {
		heading := Span{Text: row.heading, Face: widgets.Body, Ink: line.table.dimInk}
		r.pen.write(heading, r.Side+line.Indent, y, row.x, row.height)
	}
}

func (r renderer) drawGround(b placed, row row, y float32) {
	line := b.lines[row.line]
	here := spot{block: b.index, line: row.line}
	tone := line.Ground
	x := float32(0)
	width := r.Size().Width
	radius := float32(0)
	switch {
	case line.Box.A != 0:
		x = r.Side + line.BoxIndent
		width = r.textWidth - line.BoxIndent
	case line.Tap != nil && line.Roomy && line.OneRow:
		x = r.Side - hoverOverhang
		width = r.textWidth + 2*hoverOverhang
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

// drawHighlights draws what lies behind parts of a row's text: the spans' own grounds, the risks and the selection.
func (r renderer) drawHighlights(b placed, row row, pieces []piece, y float32) {
	line := b.lines[row.line]
	for _, piece := range pieces {
		if piece.Ground.A != 0 {
			r.pen.fill(piece.Ground, 3, r.Side+piece.x-1, y+1, piece.width+2, row.height-2)
		}
	}
	r.drawMarks(b, row, pieces, y)
	for _, risk := range line.Risks {
		from := max(risk.From, row.from)
		to := min(risk.To, row.to)
		if from < to {
			left := xOf(pieces, from, line.Indent)
			right := xOf(pieces, to, line.Indent)
			tone := theme.Mix(r.palette.Panel, r.palette.Coral, 0.35)
			r.pen.fill(tone, 0, r.Side+left-1, y, right-left+2, row.height)
		}
	}
	if from, to, found := r.selectedIn(b.index, row); found {
		left := xOf(pieces, from, line.Indent+row.x)
		right := xOf(pieces, to, line.Indent+row.x)
		tone := theme.Mix(r.palette.Background, r.palette.Blue, 0.35)
		r.pen.fill(tone, 0, r.Side+left, y, max(right-left, 3), row.height)
	}
}

func (r renderer) drawText(pieces []piece, y, height float32) {
	for _, piece := range pieces {
		x := r.Side + piece.x
		r.pen.write(piece.Span, x, y, piece.width, height)
		if piece.Struck {
			r.pen.fill(piece.Ink, 0, x, y+height/2, piece.width, 1)
		} else if piece.Link != "" {
			r.pen.fill(r.palette.Faint, 0, x, y+height-3, piece.width, 1)
		}
	}
}

// drawMargin draws a line's labels and its mark.
func (r renderer) drawMargin(line Line, y, height float32) {
	for _, label := range line.Labels {
		width := label.Face.Width(label.Text)
		r.pen.write(label.Span, r.Side+label.Right-width, y, width, height)
	}
	if line.Mark != "" {
		r.pen.icon(line.Mark, line.MarkInk, r.Side+line.Indent-markWidth, y+(height-iconSize)/2)
	}
}

func (r renderer) drawTrail(line Line, y, height float32) {
	right := r.Side + r.textWidth
	if line.Box.A != 0 {
		right -= boxSide
	}
	width := widgets.Detail.Width(line.Trail)
	r.pen.write(Span{Text: line.Trail, Face: widgets.Detail, Ink: r.palette.Dim}, right-width, y, width, height)
}

// xOf gives where an offset in a line is drawn, among the pieces of one row. It gives x for a row with no pieces.
func xOf(pieces []piece, offset int, x float32) float32 {
	for _, p := range pieces {
		if offset < p.offset+len(p.Text) {
			return p.x + p.Face.Width(expandTabs(p.Text[:max(offset-p.offset, 0)]))
		}
		x = p.x + p.width
	}
	return x
}
