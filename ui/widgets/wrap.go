package widgets

import "fyne.io/fyne/v2"

// Wrap is a [Row] that goes on in further rows where it would be wider than width.
func Wrap(width, gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	rows := Column(gap, Row(gap))
	used := float32(0)
	for _, object := range objects {
		wants := object.MinSize().Width
		if text, ok := object.(elastic); ok {
			wants = text.naturalWidth()
		}
		if used > 0 && used+wants > width && object.Visible() {
			rows.Add(Row(gap))
			used = 0
		}
		rows.Objects[len(rows.Objects)-1].(*fyne.Container).Add(object)
		if object.Visible() {
			used += wants + gap
		}
	}
	return rows
}
