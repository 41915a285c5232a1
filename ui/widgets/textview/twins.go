package textview

import (
	"image/color"
	"iter"

	"fyne.io/fyne/v2"
)

// A Twinned source is one of two whose views are of one size and stand side by side. Each of its blocks is at least as
// tall as the twin's block with the same index, so the two stay level however their lines wrap.
type Twinned interface {
	Source
	TwinLines(block int) []Line
}

func (p *pane) levelWithTwin(index int, b *block) {
	if source, twinned := p.source.(Twinned); twinned {
		b.height = max(b.height, p.ruler.layOut(source.TwinLines(index), p.textWidth).height)
	}
}

// ScrollLike scrolls to where a twin is.
func (v *View) ScrollLike(twin *View) {
	v.top = twin.top
	v.offset = twin.offset
	v.Refresh()
}

// HideThumb leaves the scroll bar to the twin, except while this view has the keyboard.
func (v *View) HideThumb() { v.thumbTone = color.NRGBA{} }

// Tops gives the index of each block in view, and how far below the view's top it starts.
func (v *View) Tops() iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		for _, b := range v.visible {
			if !yield(b.index, b.y) {
				return
			}
		}
	}
}

// TappedSecondary implements [fyne.SecondaryTappable].
func (v *View) TappedSecondary(e *fyne.PointEvent) {
	if v.OnMenu != nil && len(v.visible) > 0 {
		v.OnMenu(v.hitAt(e.Position).spot.block, e.AbsolutePosition)
	}
}
