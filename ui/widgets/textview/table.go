package textview

import (
	"image/color"
	"strings"

	"skerry/ui/present/markdown"
	"skerry/ui/widgets"
)

const (
	cellSide = 6
	cellTop  = 4
	// A word that is wider than widestWord is broken, so that it does not take the room of all other columns.
	widestWord = 120
	// With less than leastColumn for each column, a table is set as a list of headings and values.
	leastColumn = 52
)

// A table is what the lines of one Markdown table share. Each line is a row, with tabs between its cells, so that a
// selection can be pasted into a spreadsheet.
type table struct {
	rows                   [][]cell // the first has the headings
	aligns                 []string
	headTone, rule, dimInk color.NRGBA
}

// A cell is a part of its row's line, from a byte offset on.
type cell struct {
	Line
	from int
}

func (w *writer) table(node markdown.Node, style Span, indent float32) {
	t := &table{headTone: w.palette.Panel, rule: w.palette.Raised, dimInk: w.palette.Dim}
	for _, heading := range node.Children[0].Children {
		t.aligns = append(t.aligns, heading.Align)
	}
	for _, row := range node.Children {
		line := Line{Indent: indent, table: t, tableRow: len(t.rows)}
		rowStyle := style
		if line.tableRow == 0 {
			line.Gap = paragraphGap
			rowStyle.Face = widgets.Strong
		}
		var cells []cell
		cells, line.Spans = w.cells(row, rowStyle, len(t.aligns))
		t.rows = append(t.rows, cells)
		w.lines = append(w.lines, line)
	}
}

// cells gives a row's cells, and the spans of its whole line.
func (w *writer) cells(row markdown.Node, style Span, most int) (cells []cell, spans []Span) {
	from := 0
	for _, node := range row.Children[:min(len(row.Children), most)] {
		if len(cells) > 0 {
			spans = append(spans, Span{Text: "\t", Face: style.Face})
		}
		content := Line{Spans: w.inline(node, style, [][]Span{nil})[0]}
		cells = append(cells, cell{Line: content, from: from})
		spans = append(spans, content.Spans...)
		from += len(content.text()) + 1
	}
	return cells, spans
}

// extent gives the width of a line's widest word, and of all of it.
func (r ruler) extent(line Line) (word, whole float32) {
	var current float32
	for _, span := range line.Spans {
		widths := r.of(span.Face)
		for _, letter := range span.Text {
			whole += widths.of(letter)
			current += widths.of(letter)
			if letter == ' ' {
				current = 0
			}
			word = max(word, current)
		}
	}
	return word, whole
}

// columns shares out room among a table's columns. Each gets its widest word first, and those with the most text get
// most of the rest. It gives nil if the columns would be too narrow to read.
func (r ruler) columns(t *table, room float32) []float32 {
	const padding = 2*cellSide + 1 // one more, so that rounding cannot wrap a text that just fits
	least := make([]float32, len(t.aligns))
	most := make([]float32, len(t.aligns))
	for _, cells := range t.rows {
		for i, c := range cells {
			word, whole := r.extent(c.Line)
			least[i] = max(least[i], min(word, widestWord)+padding)
			most[i] = max(most[i], whole+padding)
		}
	}
	switch {
	case sum(most) <= room:
		return most
	case sum(least) <= room:
		return between(least, most, room)
	}
	tight := make([]float32, len(least))
	for i := range least {
		tight[i] = min(least[i], leastColumn)
	}
	if sum(tight) > room {
		return nil
	}
	return between(tight, least, room)
}

// between gives widths that add up to total, each the same share of the way from its least to its most.
func between(least, most []float32, total float32) []float32 {
	share := (total - sum(least)) / (sum(most) - sum(least))
	widths := make([]float32, len(least))
	for i := range widths {
		widths[i] = least[i] + share*(most[i]-least[i])
	}
	return widths
}

func sum(values []float32) (total float32) {
	for _, value := range values {
		total += value
	}
	return total
}

// layOutCells adds a table's row to a block, with its cells side by side.
func (r ruler) layOutCells(b *block, index int, columns []float32) {
	line := b.lines[index]
	t := line.table
	top := b.height
	var left float32
	for column, c := range t.rows[line.tableRow] {
		room := columns[column] - 2*cellSide
		first := len(b.rows)
		bottom := r.layOutCell(b, index, c, left+cellSide, top+cellTop, room)
		for i := first; i < len(b.rows); i++ {
			b.rows[i].cellLeft = left
			b.rows[i].cellRight = left + columns[column]
			b.rows[i].x += alignment(t.aligns[column]) * max(room-b.widthOf(b.rows[i]), 0)
		}
		b.height = max(b.height, bottom+cellTop)
		left += columns[column]
	}
	if line.tableRow == 0 {
		b.fills = append(b.fills, fill{tone: t.headTone, x: line.Indent, y: top, width: left, height: b.height - top})
	}
	b.addRule(line, left)
}

// alignment gives the share of a cell's spare room that goes before its text.
func alignment(align string) float32 {
	switch align {
	case "right":
		return 1
	case "center":
		return 0.5
	default:
		return 0
	}
}

// layOutRecord adds a table's row to a block, with its cells below one another and each beside its heading.
func (r ruler) layOutRecord(b *block, index int, room float32) {
	line := b.lines[index]
	t := line.table
	if line.tableRow == 0 && len(t.rows) > 1 {
		b.addRule(line, room)
		return
	}
	headingRoom := room / 3
	b.height += cellTop
	for column, c := range t.rows[line.tableRow] {
		first := len(b.rows)
		b.height = r.layOutCell(b, index, c, headingRoom, b.height, room-headingRoom)
		heading := Text(t.rows[0][column].text(), widgets.Body, t.dimInk)
		fitting := r.cut(heading, headingRoom-cellSide)
		b.rows[first].heading = heading.text()[:fitting.to]
		if fitting.cut {
			b.rows[first].heading += "…"
		}
	}
	b.height += cellTop
	b.addRule(line, room)
}

// layOutCell adds a cell's rows to a block, and gives where they end.
func (r ruler) layOutCell(b *block, index int, c cell, x, y, room float32) (bottom float32) {
	height := heightOf(b.lines[index])
	for _, wrapped := range r.wrap(c.Line, room) {
		b.rows = append(b.rows, row{
			line: index, from: c.from + wrapped.from, to: c.from + wrapped.to, x: x, y: y, height: height,
		})
		y += height
	}
	return y
}

func (b *block) addRule(line Line, width float32) {
	b.fills = append(b.fills, fill{tone: line.table.rule, x: line.Indent, y: b.height, width: width, height: 1})
	b.height++
}

// widthOf gives the width of a row's text, without a space at its end.
func (b *block) widthOf(r row) (width float32) {
	pieces := b.pieces(r)
	for i, p := range pieces {
		if i == len(pieces)-1 {
			p.width = p.Face.Width(strings.TrimRight(p.Text, " "))
		}
		width += p.width
	}
	return width
}

// inColumn reports whether a row is in the column at x, which is measured from the line's indent. The first and the
// last column reach to the view's edges, and a row outside any table is in every column.
func (b *block) inColumn(r row, x float32) bool {
	if r.cellRight == 0 {
		return true
	}
	line := b.lines[r.line]
	cells := line.table.rows[line.tableRow]
	last := r.from >= cells[len(cells)-1].from
	return (x >= r.cellLeft || r.cellLeft == 0) && (x < r.cellRight || last)
}
