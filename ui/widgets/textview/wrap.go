package textview

import (
	"math"
	"strings"

	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	boxSide, boxTop = 10, 7
	markWidth       = 20
	trailGap        = 10
	roomyExtra      = 6
	tab             = "    "
)

// A block is lines as they are laid out for one width.
type block struct {
	lines  []Line
	rows   []row
	boxes  []box
	height float32
}

// A row is as much of a line as fits across: its text's bytes from one offset to another.
type row struct {
	line, from, to int
	y, height      float32
	cut            bool
}

type box struct {
	line        int
	top, bottom float32
}

// A ruler remembers letters' widths, since measuring whole strings is slow.
type ruler map[widgets.Face]map[rune]float32

func (r ruler) of(face widgets.Face) func(rune) float32 {
	if r[face] == nil {
		r[face] = map[rune]float32{}
	}
	widths := r[face]
	return func(letter rune) float32 {
		width, known := widths[letter]
		if !known {
			width = face.Width(drawn(string(letter)))
			widths[letter] = width
		}
		return width
	}
}

func drawn(text string) string { return strings.ReplaceAll(text, "\t", tab) }

func (r ruler) layOut(lines []Line, width float32) *block {
	b := &block{lines: lines}
	inBox := false
	for i, line := range lines {
		boxed := line.Box.A != 0
		if inBox && (!boxed || line.Gap > 0) {
			b.height += boxTop
			b.boxes[len(b.boxes)-1].bottom, inBox = b.height, false
		}
		b.height += line.Gap
		if boxed && !inBox {
			b.boxes = append(b.boxes, box{line: i, top: b.height})
			inBox = true
			b.height += boxTop
		}
		room := width - line.Indent
		if boxed {
			room -= boxSide
		}
		if line.Trail != "" {
			room -= widgets.Detail.Width(line.Trail) + trailGap
		}
		for _, wrapped := range r.wrap(line, max(room, 40)) {
			wrapped.line, wrapped.y, wrapped.height = i, b.height, heightOf(line)
			b.rows = append(b.rows, wrapped)
			b.height = b.height + wrapped.height
		}
	}
	if inBox {
		b.height += boxTop
		b.boxes[len(b.boxes)-1].bottom = b.height
	}
	return b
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

// breakSlack is how far back from the edge a space is still a better place to wrap.
const breakSlack = 28

func (r ruler) wrap(line Line, room float32) (rows []row) {
	if line.OneRow {
		room -= r.of(widgets.Body)('…')
	}
	var from, offset, afterSpace int
	var x, xAfterSpace float32
	for _, span := range line.Spans {
		measure := r.of(span.Face)
		for i, letter := range span.Text {
			at := offset + i
			width := measure(letter)
			if x+width > room && at > from && (letter != ' ' || line.OneRow) {
				if line.OneRow {
					return []row{{to: at, cut: true}}
				}
				if afterSpace <= from || at-afterSpace > breakSlack {
					afterSpace = at
					xAfterSpace = x
				}
				rows = append(rows, row{from: from, to: afterSpace})
				from = afterSpace
				x = x - xAfterSpace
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

// A piece is the part of a span that is on one row.
type piece struct {
	Span
	offset   int
	x, width float32
}

func (b *block) pieces(r row) (pieces []piece) {
	line := b.lines[r.line]
	x, offset := line.Indent, 0
	for _, span := range line.Spans {
		from := max(r.from-offset, 0)
		to := min(r.to-offset, len(span.Text))
		offset += len(span.Text)
		if from < to {
			p := piece{Span: span, offset: offset - len(span.Text) + from, x: x}
			p.Text = span.Text[from:to]
			if r.cut && offset >= r.to {
				p.Text += "…"
			}
			p.width = p.Face.Width(drawn(p.Text))
			pieces = append(pieces, p)
			x = x + p.width
		}
	}
	return pieces
}
