package textview

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/widgets/theme"
)

// thumbReach is how far from the right edge a drag still takes hold of the scroll bar's thumb.
const thumbReach = 14

// A pane wraps, scrolls and draws a [Source]. It is the part that a [View] and a [Listing] share.
// Its position is a block and an offset into that block, so it never needs the height of the whole text.
type pane struct {
	widget.BaseWidget
	// Side is the room at the left and at the right of the text.
	Side float32
	// Widest, if set, is the most width that the text takes. In a wider view, Side grows to keep it in the middle.
	Widest float32
	// Follows keeps the end in view as the text grows, until the user scrolls away from it.
	Follows bool
	// OnScrolled is called after the user has scrolled.
	OnScrolled func()

	palette    *theme.Palette
	thumbTone  color.NRGBA
	bottomRoom float32 // under the last block
	leastSide  float32
	marked     present.Words

	source    Source
	ruler     ruler
	laidOut   map[any]*block // by the source's keys
	textWidth float32        // that those blocks were laid out for

	top     int // the first block in view
	offset  float32
	atEnd   bool
	visible []placed
	pen     pen
	input
	outer fyne.Scrollable // if set, it takes the scrolling that the pane has no use for
}

// placed is a block that is in view.
type placed struct {
	*block
	index int
	y     float32
}

func newPane(p *theme.Palette, side float32) pane {
	return pane{
		Side:      side,
		leastSide: side,
		palette:   p,
		thumbTone: p.Hover,
		source:    &List[int]{},
		ruler:     ruler{},
		laidOut:   map[any]*block{},
	}
}

// Open shows a source from its start or, with Follows, from its end.
func (p *pane) Open(source Source) {
	p.source = source
	p.top = 0
	p.offset = 0
	p.atEnd = p.Follows
	p.input = input{focused: p.focused}
	p.Refresh()
}

// Update shows a source that is much like the last one. The indexes of the blocks in view have moved by shift.
func (p *pane) Update(source Source, shift int) {
	p.source = source
	p.top = max(p.top+shift, 0)
	p.anchor.block += shift
	p.head.block += shift
	p.cursor.block += shift
	p.Refresh()
}

// InView gives the first and last block that can be seen.
func (p *pane) InView() (first, last int) { return p.top, p.top + max(len(p.visible)-1, 0) }

// AtEnd reports whether the end of the text can be seen.
func (p *pane) AtEnd() bool { return p.atEnd }

// ScrollTo brings a block to the top.
func (p *pane) ScrollTo(block int) {
	p.top = max(block, 0)
	p.offset = 0
	p.atEnd = false
	p.Refresh()
}

// Reveal scrolls down towards the end of a block that is in view, but keeps the block's start in view.
func (p *pane) Reveal(block int) {
	p.Refresh()
	for _, b := range p.visible {
		if b.index == block {
			below := b.y + b.height + p.bottomRoom - p.Size().Height
			p.ScrollBy(max(min(below, b.y), 0))
			return
		}
	}
}

// ScrollBy scrolls down, or up for a negative distance.
func (p *pane) ScrollBy(distance float32) {
	p.offset += distance
	p.atEnd = false
	p.scrolled()
}

// Scrolled implements [fyne.Scrollable].
func (p *pane) Scrolled(e *fyne.ScrollEvent) {
	top := p.top
	offset := p.offset
	p.ScrollBy(-e.Scrolled.DY)
	if p.outer != nil && p.top == top && p.offset == offset {
		p.outer.Scrolled(e)
	}
}

// jump scrolls to a share of the blocks, from 0 to 1.
func (p *pane) jump(share float32) {
	count := p.source.Len()
	if count == 0 {
		return
	}
	place := min(max(share, 0), 1) * float32(count)
	p.top = min(int(place), count-1)
	p.offset = (place - float32(p.top)) * p.block(p.top).height
	p.atEnd = false
	p.scrolled()
}

func (p *pane) scrolled() {
	p.Refresh()
	if p.OnScrolled != nil {
		p.OnScrolled()
	}
}

// Dragged implements [fyne.Draggable]. A finger drags the text, and a pointer only the thumb.
func (p *pane) Dragged(e *fyne.DragEvent) {
	if theme.Touch {
		p.Scrolled(&fyne.ScrollEvent{Scrolled: e.Dragged})
		return
	}
	if !p.dragging {
		p.dragging = true
		p.onThumb = e.Position.X-e.Dragged.DX > p.Size().Width-thumbReach
	}
	if p.onThumb {
		p.jump(e.Position.Y / p.Size().Height)
	}
}

// DragEnd implements [fyne.Draggable].
func (p *pane) DragEnd() { p.dragging = false }

func (p *pane) block(index int) *block {
	key := p.source.Key(index)
	if p.laidOut[key] == nil {
		p.laidOut[key] = p.layOut(index)
		p.levelWithTwin(index, p.laidOut[key])
	}
	return p.laidOut[key]
}

func (p *pane) layOut(index int) *block {
	b := p.ruler.layOut(p.source.Lines(index), p.textWidth)
	if p.marked != (present.Words{}) {
		b.marks = map[int][]core.Span{}
		for i, line := range b.lines {
			b.marks[i] = p.marked.In(line.text())
		}
	}
	return b
}

// findVisible works out which blocks are in view, and forgets the layout of all others.
func (p *pane) findVisible(size fyne.Size) {
	count := p.source.Len()
	p.visible = p.visible[:0]
	if count == 0 || size.Width <= 0 || size.Height <= 0 {
		return
	}
	if p.Widest > 0 {
		p.Side = max(p.leastSide, float32(int((size.Width-p.Widest)/2)))
	}
	if width := size.Width - 2*p.Side; width != p.textWidth {
		p.textWidth = width
		clear(p.laidOut)
	}
	p.top = max(min(p.top, count-1), 0)
	if p.Follows && p.atEnd {
		p.top = count - 1
		p.offset = p.block(p.top).height
	}
	p.normalise()
	p.stopAtEnd(size.Height)

	inUse := make(map[any]*block, len(p.laidOut))
	y := -p.offset
	for index := p.top; index < count && y < size.Height; index++ {
		b := p.block(index)
		p.visible = append(p.visible, placed{block: b, index: index, y: y})
		inUse[p.source.Key(index)] = b
		y += b.height
	}
	p.laidOut = inUse
}

// stopAtEnd notes whether the end is in view. If so, it scrolls back until no empty room is left below the end.
func (p *pane) stopAtEnd(height float32) {
	count := p.source.Len()
	bottom := -p.offset
	next := p.top
	for next < count && bottom < height {
		bottom += p.block(next).height
		next++
	}
	p.atEnd = next == count && bottom+p.bottomRoom <= height+0.5
	if p.atEnd {
		p.offset -= height - bottom - p.bottomRoom
		p.normalise()
	}
}

// normalise moves top to the block that the offset lies in.
func (p *pane) normalise() {
	for p.offset < 0 && p.top > 0 {
		p.top--
		p.offset += p.block(p.top).height
	}
	for p.top < p.source.Len()-1 && p.offset >= p.block(p.top).height {
		p.offset -= p.block(p.top).height
		p.top++
	}
	p.offset = max(p.offset, 0)
}

// thumb gives the part of the whole that is in view, from 0 to 1, as if all blocks were of one height.
func (p *pane) thumb() (from, to float32) {
	if len(p.visible) == 0 {
		return 0, 1
	}
	first := p.visible[0]
	last := p.visible[len(p.visible)-1]
	intoFirst := min(p.offset/max(first.height, 1), 1)
	intoLast := min((p.Size().Height-last.y)/max(last.height, 1), 1)
	count := float32(p.source.Len())
	return (float32(p.top) + intoFirst) / count, (float32(last.index) + intoLast) / count
}

// CreateRenderer implements [fyne.Widget].
func (p *pane) CreateRenderer() fyne.WidgetRenderer { return renderer{pane: p, widget: p} }
