package widgets

import "fyne.io/fyne/v2"

// Wrap is a [Row] that goes on in further rows where it would be wider than width.
func Wrap(width, gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	row := Row(gap)
	rows := Column(gap, row)
	var used float32
	for _, object := range objects {
		if !object.Visible() {
			row.Add(object)
			continue
		}
		wants := object.MinSize().Width
		if text, ok := object.(elastic); ok {
			wants = text.naturalWidth()
		}
		if used > 0 && used+wants > width {
			row = Row(gap)
			rows.Add(row)
			used = 0
		}
		row.Add(object)
		used += wants + gap
	}
	return rows
}
