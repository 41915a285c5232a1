package textview

import (
	"fyne.io/fyne/v2"

	"skerry/ui/widgets"
)

// copyWidth is the room that a line's Copy button takes.
const copyWidth = 24

// WithCopy gives lines a button at their top right, which copies a text.
func WithCopy(lines []Line, text string) []Line {
	if len(lines) == 0 {
		return nil
	}
	if first := &lines[0]; first.Copy != "" || first.table != nil { // there is no room beside it
		above := Line{Gap: first.Gap}
		first.Gap = 1
		lines = append([]Line{above}, lines...)
	}
	lines[0].Copy = text
	return lines
}

// copyLeft gives where a line's Copy button starts.
func (p *pane) copyLeft(line Line) float32 {
	left := p.Side + p.textWidth - copyWidth
	if line.Box.A != 0 {
		left -= boxSide / 2
	}
	return left
}

// drawCopy draws a line's Copy button. It is a tick from when it is pressed until the pointer leaves it.
func (r renderer) drawCopy(line Line, here spot, y, height float32) {
	shape := widgets.Copy
	ink := r.palette.Faint
	switch {
	case r.hasCopied && r.copied == here:
		shape = widgets.Tick
		ink = r.palette.Text
	case r.overCopy && r.hovered == here:
		ink = r.palette.Text
	}
	r.pen.icon(shape, ink, r.copyLeft(line)+(copyWidth-iconSize)/2, y+(height-iconSize)/2)
}

func (v *View) copyLine(line Line, at spot) {
	fyne.CurrentApp().Clipboard().SetContent(line.Copy)
	v.copied = spot{block: at.block, line: at.line}
	v.hasCopied = true
	v.Refresh()
}
