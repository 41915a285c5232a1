package textview

import (
	"skerry/ui/present"
	"skerry/ui/widgets/theme"
)

// MarkWords marks the words of a search wherever they are in the text. With no words, it marks nothing.
func (p *pane) MarkWords(words string) {
	p.marked = present.NewWords(words)
	clear(p.laidOut)
}

// RevealMark scrolls down until the first marked word of a block is well in view.
func (p *pane) RevealMark(index int) {
	b := p.block(index)
	for _, r := range b.rows {
		marks := b.marks[r.line]
		if len(marks) == 0 || marks[0].From >= r.to {
			continue
		}
		y := r.y - p.offset
		for above := p.top; above < index; above++ {
			y += p.block(above).height
		}
		if height := p.Size().Height; height > 0 && y > height*2/3 {
			p.ScrollBy(y - height/3)
		}
		return
	}
}

func (r renderer) drawMarks(b placed, row row, pieces []piece, y float32) {
	for _, mark := range b.marks[row.line] {
		from := max(mark.From, row.from)
		to := min(mark.To, row.to)
		if from < to {
			left := xOf(pieces, from, 0)
			right := xOf(pieces, to, 0)
			tone := theme.Mix(r.palette.Background, r.palette.Amber, 0.4)
			r.pen.fill(tone, 2, r.Side+left-1, y+1, right-left+2, row.height-2)
		}
	}
}
