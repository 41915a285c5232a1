package widgets

import "fyne.io/fyne/v2"

// Labelled puts a control at the right of its label or, where both do not fit, below it.
func Labelled(label *Text, control fyne.CanvasObject) *fyne.Container {
	c := &fyne.Container{Objects: []fyne.CanvasObject{label, control}}
	c.Layout = labelled{whole: c, label: label, control: control}
	return c
}

const labelGap = 8

type labelled struct {
	whole   *fyne.Container
	label   *Text
	control fyne.CanvasObject
}

func (l labelled) stacks(width float32) bool {
	return width > 0 && l.label.naturalWidth()+labelGap+l.control.MinSize().Width > width
}

func (l labelled) MinSize([]fyne.CanvasObject) fyne.Size {
	size := l.control.MinSize().Max(l.label.MinSize())
	if l.stacks(l.whole.Size().Width) {
		size.Height += labelGap + l.label.MinSize().Height
	}
	return size
}

func (l labelled) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	label := l.label.MinSize()
	control := l.control.MinSize()
	if l.stacks(size.Width) {
		Place(l.label, fyne.Position{}, fyne.NewSize(size.Width, label.Height))
		Place(l.control, fyne.NewPos(0, label.Height+labelGap), control)
		return
	}
	Place(l.label, fyne.Position{}, fyne.NewSize(size.Width-control.Width-labelGap, size.Height))
	Place(l.control, fyne.NewPos(size.Width-control.Width, 0), control)
}
