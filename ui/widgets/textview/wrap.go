package textview

import (
	"image/color"
	"math"
	"strings"
	"unicode/utf8"

	"skerry/core"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	boxSide = 10
	boxTop  = 7
	// leastRoom is the width that a line is wrapped to where even less is left, unless the line is exact.
	leastRoom  = 40
	markWidth  = 20
	trailGap   = 10
	roomyExtra = 6
	tab        = "    "
)

// A block is lines as they are laid out for one width.
type block struct {
	lines  []Line
	rows   []row
	boxes  []box
	fills  []fill
	marks  map[int][]core.Span // the words of a search, by line
	height float32
}

// A fill is a rectangle behind a block's text, such as a table's rule or a quote's bar.
type fill struct {
	tone                color.NRGBA
	x, y, width, height float32
}

// A row is as much of a line as fits across the view.
type row struct {
	line      int
	from, to  int // byte offsets in the line's text
	y, height float32
	cut       bool // the row ends in an ellipsis

	// These are for a row of a table's cell, and are measured from the line's indent.
	x, cellLeft, cellRight float32
	heading                string // is drawn before the cell, in a table that is set as a list
}

// A box is the panel behind neighbouring lines.
type box struct {
	line        int // the first of them
	top, bottom float32
}

// A ruler remembers letters' widths, since measuring whole strings is slow.
type ruler map[widgets.Face]*letterWidths

func (r ruler) of(face widgets.Face) *letterWidths {
	if r[face] == nil {
		r[face] = &letterWidths{face: face, others: map[rune]float32{}}
	}
	return r[face]
}

// letterWidths are those of one face. Each letter is measured, because some are very wide, and would otherwise push
// the rest of a row out of sight.
type letterWidths struct {
	face   widgets.Face
	ascii  [utf8.RuneSelf]float32 // which spares most letters a look-up in the map
	others map[rune]float32
}

func (w *letterWidths) of(letter rune) float32 {
	if letter < utf8.RuneSelf {
		if w.ascii[letter] == 0 {
			w.ascii[letter] = w.face.Width(expandTabs(string(letter)))
		}
		return w.ascii[letter]
	}
	width, known := w.others[letter]
	if !known {
		width = w.face.Width(string(letter))
		w.others[letter] = width
	}
	return width
}

func expandTabs(text string) string { return strings.ReplaceAll(text, "\t", tab) }

func (r ruler) layOut(lines []Line, width float32) *block {
	b := &block{lines: lines}
	inBox := false
	var columns []float32 // of the latest table
	for i, line := range lines {
		boxed := line.Box.A != 0
		if inBox && (!boxed || line.Gap > 0) {
			b.height += boxTop
			b.boxes[len(b.boxes)-1].bottom = b.height
			inBox = false
		}
		b.height += line.Gap
		top := b.height
		if boxed && !inBox {
			b.boxes = append(b.boxes, box{line: i, top: b.height})
			inBox = true
			b.height += boxTop
		}
		room := roomFor(line, width)
		if line.table != nil && (i == 0 || lines[i-1].table != line.table) {
			columns = r.columns(line.table, room)
		}
		switch {
		case line.table == nil:
			r.layOutLine(b, i, room)
		case columns == nil:
			r.layOutRecord(b, i, room)
		default:
			r.layOutCells(b, i, columns)
		}
		b.addBars(line, top)
	}
	if inBox {
		b.height += boxTop
		b.boxes[len(b.boxes)-1].bottom = b.height
	}
	return b
}

func (r ruler) layOutLine(b *block, index int, room float32) {
	line := b.lines[index]
	for _, wrapped := range r.wrap(line, room) {
		wrapped.line = index
		wrapped.y = b.height
		wrapped.height = heightOf(line)
		b.rows = append(b.rows, wrapped)
		b.height += wrapped.height
	}
}

// addBars adds the bars of the line that has just been laid out from top on.
func (b *block) addBars(line Line, top float32) {
	for _, bar := range line.bars {
		bar.y += top
		bar.height = b.height - bar.y
		if line.Box.A != 0 {
			bar.height += boxTop
		}
		b.fills = append(b.fills, bar)
	}
}

// roomFor gives the part of a width that is left for a line's text.
func roomFor(line Line, width float32) float32 {
	room := width - line.Indent
	if line.Box.A != 0 {
		room -= boxSide
	}
	if line.Trail != "" {
		room -= widgets.Detail.Width(line.Trail) + trailGap
	}
	if line.Copy != "" {
		room -= copyWidth
	}
	if line.Exact {
		return room
	}
	return max(room, leastRoom)
}

func heightOf(line Line) float32 {
	size := widgets.Code.Size
	for _, span := range line.Spans {
		size = max(size, span.Face.Size)
	}
	height := float32(math.Ceil(float64(size) * 1.5))
	if theme.Touch && line.Tap != nil && line.OneRow {
		return theme.TouchTarget
	}
	if line.Roomy {
		height += roomyExtra
	}
	return height
}

// breakSlack is how many bytes back from the edge a space is still a better place to wrap.
const breakSlack = 28

// wrap breaks a line into rows, after a space if one is near the edge.
func (r ruler) wrap(line Line, room float32) []row {
	if line.OneRow {
		return []row{r.cut(line, room)}
	}
	var rows []row
	var from, offset, afterSpace int
	var x, xAfterSpace float32
	for _, span := range line.Spans {
		widths := r.of(span.Face)
		for i, letter := range span.Text {
			at := offset + i
			width := widths.of(letter)
			mayOverhang := letter == ' ' && !line.Exact
			// A wide letter may still not fit after a break at a space, and then gets a second break.
			for x+width > room && at > from && !mayOverhang {
				if afterSpace <= from || at-afterSpace > breakSlack {
					afterSpace = at
					xAfterSpace = x
				}
				rows = append(rows, row{from: from, to: afterSpace})
				from = afterSpace
				x -= xAfterSpace
			}
			x += width
			if letter == ' ' {
				afterSpace = at + 1
				xAfterSpace = x
			}
		}
		offset += len(span.Text)
	}
	return append(rows, row{from: from, to: offset})
}

// cut gives as much of a line as fits in one row with an ellipsis.
func (r ruler) cut(line Line, room float32) row {
	room -= r.of(widgets.Body).of('…')
	var x float32
	offset := 0
	for _, span := range line.Spans {
		widths := r.of(span.Face)
		for i, letter := range span.Text {
			x += widths.of(letter)
			if at := offset + i; x > room && at > 0 {
				return row{to: at, cut: true}
			}
		}
		offset += len(span.Text)
	}
	return row{to: offset}
}

// A piece is the part of a span that is on one row.
type piece struct {
	Span
	offset   int
	x, width float32
}

func (b *block) pieces(r row) []piece {
	var pieces []piece
	line := b.lines[r.line]
	x := line.Indent + r.x
	end := 0
	for _, span := range line.Spans {
		start := end
		end += len(span.Text)
		from := max(r.from, start)
		to := min(r.to, end)
		if from >= to {
			continue
		}
		p := piece{Span: span, offset: from, x: x}
		p.Text = span.Text[from-start : to-start]
		if r.cut && end >= r.to {
			p.Text += "…"
		}
		p.width = p.Face.Width(expandTabs(p.Text))
		pieces = append(pieces, p)
		x += p.width
	}
	return pieces
}
