package window

import "fyne.io/fyne/v2"

const (
	listWidth = 288
	// A window narrower than this shows the conversation or its changes, not both.
	roomForThree = 1060
	changesShare = 0.46
)

// columns lays out the list, the conversation and the changes.
type columns struct {
	narrow, swapped bool
	greedy          bool // the conversation is a terminal, which needs the room of both
	resized         func()
}

func (*columns) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (c *columns) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	if narrow := size.Width < roomForThree || c.greedy; narrow != c.narrow && size.Width > 0 {
		c.narrow = narrow
		c.swapped = false
		c.resized()
	}
	rest := size.Width - listWidth
	changes := float32(0)
	if objects[2].Visible() {
		changes = float32(int(rest * changesShare))
	}
	for i, at := range [][2]float32{{0, listWidth}, {listWidth, rest - changes}, {size.Width - changes, changes}} {
		if to := fyne.NewSize(at[1], size.Height); objects[i].Size() != to {
			objects[i].Resize(to)
		}
		if to := fyne.NewPos(at[0], 0); objects[i].Position() != to {
			objects[i].Move(to)
		}
	}
}
