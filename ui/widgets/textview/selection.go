package textview

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
)

// A spot is a place in the text. Its offset counts bytes in the line.
type spot struct{ block, line, offset int }

func (a spot) compare(b spot) int {
	return cmp.Or(cmp.Compare(a.block, b.block), cmp.Compare(a.line, b.line), cmp.Compare(a.offset, b.offset))
}

// input is the state of the pointer and the keyboard.
type input struct {
	anchor, head spot // where the selection was begun, and where it ends
	hovered      spot // the line under the pointer
	cursor       spot // the line that Enter presses
	copied       spot // the line whose Copy button was pressed last

	focused, hovering, hasCursor, pressable bool
	overCopy, hasCopied                     bool
	dragging, onThumb                       bool
}

// selection gives the ends of the selection in order.
func (in *input) selection() (from, to spot) {
	if in.anchor.compare(in.head) > 0 {
		return in.head, in.anchor
	}
	return in.anchor, in.head
}

// selectedIn gives the offsets of the part of a row that is selected.
func (in *input) selectedIn(block int, r row) (from, to int, found bool) {
	first, last := in.selection()
	start := spot{block: block, line: r.line, offset: r.from}
	end := spot{block: block, line: r.line, offset: r.to}
	if first == last || first.compare(end) > 0 || last.compare(start) <= 0 {
		return 0, 0, false
	}
	if first.compare(start) > 0 {
		start = first
	}
	if last.compare(end) < 0 {
		end = last
	}
	return start.offset, end.offset, true
}

// SelectedBlocks gives the first and the last block that have selected text, and whether there is any.
func (v *View) SelectedBlocks() (first, last int, selected bool) {
	from, to := v.selection()
	if to.block > from.block && to.line == 0 && to.offset == 0 {
		return from.block, to.block - 1, true
	}
	return from.block, to.block, from != to
}

// Selected gives the text that is selected.
func (v *View) Selected() string {
	first, last := v.selection()
	if first == last {
		return ""
	}
	var lines []string
	for block := max(first.block, 0); block <= min(last.block, v.source.Len()-1); block++ {
		for i, line := range v.source.Lines(block) {
			before := block == first.block && i < first.line
			after := block == last.block && i > last.line
			if before || after {
				continue
			}
			text := line.text()
			if block == last.block && i == last.line {
				text = text[:min(last.offset, len(text))]
			}
			if block == first.block && i == first.line {
				text = text[min(first.offset, len(text)):]
			}
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}

// A hit is what is drawn nearest to a point.
type hit struct {
	spot   spot
	line   Line
	link   string // the address of the link under the point, if any
	onRow  bool   // the point is on one of the line's rows, not above or below them
	onCopy bool   // the point is on the line's Copy button
}

func (v *View) hitAt(point fyne.Position) hit {
	var nearest hit
	for _, b := range v.visible {
		for _, r := range b.rows {
			if !b.inColumn(r, point.X-v.Side-b.lines[r.line].Indent) {
				continue
			}
			top := b.y + r.y
			if top > point.Y && nearest.line.Spans != nil {
				return nearest
			}
			nearest = hit{spot: spot{block: b.index, line: r.line, offset: r.from}, line: b.lines[r.line]}
			switch {
			case point.Y >= top+r.height:
				nearest.spot.offset = r.to
			case point.Y >= top:
				nearest.onRow = true
				nearest.onCopy = r.from == 0 && nearest.line.Copy != "" && point.X >= v.copyLeft(nearest.line)
				nearest.spot.offset, nearest.link = v.offsetAt(b.pieces(r), r, point.X-v.Side)
				return nearest
			}
		}
	}
	return nearest
}

// offsetAt gives the offset of the gap between letters that is nearest to x, and the link at x.
func (v *View) offsetAt(pieces []piece, r row, x float32) (offset int, link string) {
	for _, p := range pieces {
		widths := v.ruler.of(p.Face)
		if x >= p.x && x < p.x+p.width {
			link = p.Link
		}
		right := p.x
		for i, letter := range p.Text {
			width := widths.of(letter)
			right += width
			if x < right-width/2 {
				return min(p.offset+i, r.to), link
			}
		}
	}
	return r.to, link
}
