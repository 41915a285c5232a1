package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/ui/widgets/theme"
)

// MarkOf gives the mark for a connection's state.
func MarkOf(p *theme.Palette, state core.LinkState) (Shape, color.NRGBA) {
	switch state {
	case core.LinkUp:
		return Dot, p.Green
	case core.LinkConnecting:
		return Ring, p.Blue
	case core.LinkDown:
		return Dash, p.Amber
	case core.LinkRefused:
		return Triangle, p.Coral
	default:
		return Ring, p.Faint
	}
}

// LinkRow shows a connection with its latest error, and what can be done with it.
func LinkRow(
	p *theme.Palette,
	name, about, failure string,
	state core.LinkState,
	buttons ...fyne.CanvasObject,
) *fyne.Container {
	text := Column(2, NewText(name, Strong, p.Text), NewText(about, Detail, p.Dim))
	parts := []fyne.CanvasObject{NewIcon(MarkOf(p, state)), Grow(text)}
	top := Row(8, append(parts, buttons...)...)
	if failure == "" {
		return top
	}
	return Column(4, top, Paragraph(failure, widget.LowImportance))
}
