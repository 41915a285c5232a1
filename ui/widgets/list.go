package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// listMargin is how far out of sight rows are still built, so that the Tab key finds the next one.
const listMargin = 48

// A RowKey names a row of a [List]. Rows of one kind have one height.
type RowKey struct{ Kind, ID string }

// A ListRow is a row that has been built. Update, if set, makes it show the newest data.
type ListRow struct {
	Object fyne.CanvasObject
	Update func()
}

// A List is a column of any length that scrolls. It builds only the rows in sight. It keeps each row for as long as
// that is in sight, so the row under the pointer stays the same object.
type List struct {
	// Content is what goes in a window.
	Content fyne.CanvasObject

	scroll     *container.Scroll
	column     *fyne.Container
	gap, inset float32
	build      func(RowKey) ListRow

	keys    []RowKey
	tops    []float32 // of each row
	height  float32
	heights map[string]float32 // by kind
	built   map[RowKey]ListRow
}

// NewList makes an empty list, with a gap between its rows and an inset at both sides.
func NewList(gap, inset float32, build func(RowKey) ListRow) *List {
	l := &List{gap: gap, inset: inset, build: build, heights: map[string]float32{}, built: map[RowKey]ListRow{}}
	l.column = container.New(listColumn{l})
	l.scroll = container.NewVScroll(l.column)
	l.scroll.OnScrolled = func(fyne.Position) { l.fill() }
	l.Content = container.New(listFrame{list: l}, l.scroll)
	return l
}

// Set says which rows there are, and updates those in sight.
func (l *List) Set(keys []RowKey) {
	if !slices.Equal(keys, l.keys) {
		l.keys = keys
		l.measure()
		l.fill()
		l.scroll.Refresh()
	}
	l.Update()
}

// ScrollToTop shows the first row.
func (l *List) ScrollToTop() {
	l.scroll.ScrollToTop()
	l.fill()
}

// Update has the rows in sight show the newest data.
func (l *List) Update() {
	for _, row := range l.built {
		if row.Update != nil {
			row.Update()
		}
	}
}

// Reveal scrolls a row into sight and gives it, or nil if the list has no such row.
func (l *List) Reveal(key RowKey) fyne.CanvasObject {
	at := slices.Index(l.keys, key)
	if at < 0 {
		return nil
	}
	top := l.tops[at]
	least := top + l.heights[key.Kind] - l.scroll.Size().Height
	l.scroll.ScrollToOffset(fyne.NewPos(0, min(max(l.scroll.Offset.Y, least), top)))
	l.fill()
	return l.built[key].Object
}

// row gives a row, and builds it if need be.
func (l *List) row(key RowKey) ListRow {
	row, found := l.built[key]
	if !found {
		row = l.build(key)
		if row.Update != nil {
			row.Update()
		}
		l.built[key] = row
	}
	return row
}

func (l *List) measure() {
	l.tops = l.tops[:0]
	var top float32
	for _, key := range l.keys {
		height, known := l.heights[key.Kind]
		if !known {
			height = l.row(key).Object.MinSize().Height
			l.heights[key.Kind] = height
		}
		l.tops = append(l.tops, top)
		top += height + l.gap
	}
	l.height = max(top-l.gap, 0)
}

// fill builds and places the rows in sight, and the row that has the keyboard. It drops all other rows.
func (l *List) fill() {
	sight := l.scroll.Size()
	offset := max(min(l.scroll.Offset.Y, l.height-sight.Height), 0)
	from := offset - listMargin
	to := offset + sight.Height + listMargin
	focused := l.focused()
	kept := map[RowKey]ListRow{}
	var objects []fyne.CanvasObject
	for i, key := range l.keys {
		top := l.tops[i]
		height := l.heights[key.Kind]
		inSight := top+height >= from && top <= to
		if !inSight && key != focused {
			continue
		}
		row := l.row(key)
		Place(row.Object, fyne.NewPos(l.inset, top), fyne.NewSize(sight.Width-2*l.inset, height))
		kept[key] = row
		objects = append(objects, row.Object)
	}
	l.built = kept
	l.column.Objects = objects
}

func (l *List) focused() RowKey {
	for key, row := range l.built {
		if tile, ok := row.Object.(*Tile); ok && tile.focused && !tile.passedOver {
			return key
		}
	}
	return RowKey{}
}

// listColumn is as high as all the rows, built or not.
type listColumn struct{ list *List }

func (c listColumn) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, c.list.height) }

func (listColumn) Layout([]fyne.CanvasObject, fyne.Size) {}

// listFrame tells a list when the room for it changes.
type listFrame struct {
	atLeast
	list *List
}

func (f listFrame) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	Place(objects[0], fyne.Position{}, size)
	f.list.fill()
}
