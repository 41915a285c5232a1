package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Row lays objects side by side, each centred from top to bottom.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(linear{gap: gap, across: true}, objects...)
}

// Column stacks objects, each as wide as the column.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(linear{gap: gap}, objects...)
}

// Grow makes an object take a share of the room that is left in its [Row] or [Column].
func Grow(object fyne.CanvasObject) *fyne.Container { return container.New(growing{}, object) }

// Space is empty room that grows.
func Space() *fyne.Container { return container.New(growing{}) }

// Pad puts room around an object.
func Pad(vertical, horizontal float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), object)
}

// AtLeast keeps an object from being smaller than this.
func AtLeast(width, height float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(atLeast{fyne.NewSize(width, height)}, object)
}

// Stack lays objects over one another, all the same size.
func Stack(objects ...fyne.CanvasObject) *fyne.Container { return container.New(atLeast{}, objects...) }

// Fill replaces what a container holds.
func Fill(c *fyne.Container, objects ...fyne.CanvasObject) {
	c.Objects = objects
	c.Refresh()
}

// ShowIf shows or hides an object. It causes no redraw if nothing changes.
func ShowIf(shown bool, object fyne.CanvasObject) {
	switch {
	case shown == object.Visible():
	case shown:
		object.Show()
	default:
		object.Hide()
	}
}

type atLeast struct{ least fyne.Size }

func (a atLeast) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return layout.NewStackLayout().MinSize(objects).Max(a.least)
}

func (atLeast) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	layout.NewStackLayout().Layout(objects, size)
}

// growing is the layout of [Grow] and [Space], by which a row or column knows them.
type growing struct{ atLeast }

func grows(object fyne.CanvasObject) bool {
	c, ok := object.(*fyne.Container)
	return ok && c.Layout == growing{}
}

// An elastic object can be cut short, and takes its natural width where there is room.
type elastic interface{ naturalWidth() float32 }

// linear is the layout of a [Row], which goes across, and of a [Column].
type linear struct {
	gap    float32
	across bool
}

// turn swaps width and height for a column, so that one piece of code serves both.
func (l linear) turn(size fyne.Size) fyne.Size {
	if l.across {
		return size
	}
	return fyne.NewSize(size.Height, size.Width)
}

func (l linear) MinSize(objects []fyne.CanvasObject) fyne.Size {
	total := fyne.NewSize(-l.gap, 0)
	for _, object := range objects {
		if object.Visible() {
			size := l.turn(object.MinSize())
			total = fyne.NewSize(total.Width+l.gap+size.Width, max(total.Height, size.Height))
		}
	}
	return l.turn(total.Max(fyne.Size{}))
}

// Layout gives spare room first to texts, in order, and then to what grows.
func (l linear) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	room := l.turn(size)
	least := make([]fyne.Size, len(objects)) // asked for once, since each object asks all its children
	spare := room.Width + l.gap
	for i, object := range objects {
		if object.Visible() {
			least[i] = object.MinSize()
			spare -= l.turn(least[i]).Width + l.gap
		}
	}
	spare = max(spare, 0)
	lengths := make([]float32, len(objects))
	var growers float32
	for i, object := range objects {
		if !object.Visible() {
			continue
		}
		lengths[i] = l.turn(least[i]).Width
		if text, ok := object.(elastic); ok && l.across {
			extra := min(max(text.naturalWidth()-lengths[i], 0), spare)
			lengths[i] += extra
			spare -= extra
		} else if grows(object) {
			growers++
		}
	}
	var at float32
	for i, object := range objects {
		if !object.Visible() {
			continue
		}
		if grows(object) {
			lengths[i] += spare / growers
		}
		if l.across {
			height := least[i].Height
			top := float32(int((room.Height - height + 1) / 2))
			Place(object, fyne.NewPos(at, top), fyne.NewSize(lengths[i], height))
		} else {
			Place(object, fyne.NewPos(0, at), fyne.NewSize(room.Height, lengths[i]))
		}
		at += lengths[i] + l.gap
	}
}

// Place moves and resizes an object only if need be. Fyne repaints after any Move, even to the same position.
func Place(object fyne.CanvasObject, at fyne.Position, size fyne.Size) {
	if object.Size() != size {
		object.Resize(size)
	}
	if object.Position() != at {
		object.Move(at)
	}
}

// Arrange lays a container out again after its content has changed. Unlike Refresh, it causes no redraw unless
// something has moved.
func Arrange(c *fyne.Container) { c.Layout.Layout(c.Objects, c.Size()) }

// Sidebar puts a column of fixed width beside the rest.
func Sidebar(width float32, side, rest fyne.CanvasObject) *fyne.Container {
	return container.New(sidebar(width), side, rest)
}

type sidebar float32

func (s sidebar) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[1].MinSize().AddWidthHeight(float32(s), 0)
}

func (s sidebar) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := float32(s)
	Place(objects[0], fyne.Position{}, fyne.NewSize(width, size.Height))
	Place(objects[1], fyne.NewPos(width, 0), size.SubtractWidthHeight(width, 0))
}

// Narrow keeps an object from being wider than is easy to read.
func Narrow(width float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(narrow{most: width}, object)
}

type narrow struct {
	atLeast
	most float32
}

func (n narrow) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	n.atLeast.Layout(objects, fyne.NewSize(min(size.Width, n.most), size.Height))
}

// Yielding clips an object to the room that there is, however little, so that it cannot push others out of the window.
func Yielding(object fyne.CanvasObject) *fyne.Container {
	clip := container.NewClip(object)
	clip.ExtendBaseWidget(clip) // otherwise the clip ignores any size that it gets before it is first drawn
	return container.New(yielding{}, clip)
}

type yielding struct{ atLeast }

func (yielding) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }
