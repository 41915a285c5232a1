package widgets

import (
	"fmt"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"skerry/ui/widgets/theme"
)

const (
	// TableSide is the room between a row's edge and its cells.
	TableSide   = 8
	tableGap    = 12
	sectionRoom = 12 // above a row that begins a section
)

// A TableColumn has a fixed width, or else a share of the room that the fixed ones leave.
type TableColumn struct {
	Width, Share float32
	Right        bool // its texts end at its right edge
}

// A Cell is a text, perhaps after an icon.
type Cell struct {
	Text    string
	Face    Face
	Ink     color.NRGBA
	Mark    Shape
	MarkInk color.NRGBA
	// Path says that the text loses its start where it does not fit.
	Path bool
}

// A TableRow is one row of a [Table].
type TableRow struct {
	// ID is unique among the rows of a table. A row keeps its columns and its faces for as long as it keeps its ID.
	ID      string
	Columns []TableColumn
	// Cells gives a cell for each column. It is called only while the row is in sight.
	Cells func() []Cell
	// Section puts room above the row, and Shaded a tone behind it.
	Section, Shaded bool
	// Object, if set, is shown in the place of cells.
	Object fyne.CanvasObject

	// Name and Open are for a row that can be pressed. Its tip has the whole of its texts.
	Name string
	Open func()
	// Menu, if set, is called for a right click, the menu key or A.
	Menu func(Area)
	// Key, if set, gets the keys that the table has no use for, and reports whether it took one.
	Key func(fyne.KeyName) bool
}

// A Table is a list whose rows have columns. The arrows, Home, End and the page keys move among the rows that can be
// pressed.
type Table struct {
	Content fyne.CanvasObject

	palette *theme.Palette
	list    *List
	rows    []TableRow
	keys    []RowKey
	places  map[RowKey]int
}

// NewTable makes an empty table, whose cells start at side from its edges.
func NewTable(p *theme.Palette, side float32) *Table {
	t := &Table{palette: p}
	t.list = NewList(0, side-TableSide, t.build)
	t.Content = t.list.Content
	return t
}

// Set says which rows there are, and draws those in sight.
func (t *Table) Set(rows []TableRow) {
	t.rows = rows
	t.keys = make([]RowKey, len(rows))
	t.places = make(map[RowKey]int, len(rows))
	for i, row := range rows {
		key := RowKey{ID: row.ID}
		switch {
		case row.Object != nil:
			key.Kind = fmt.Sprint(row.Object.MinSize().Height)
		case row.Section:
			key.Kind = "section"
		}
		t.keys[i] = key
		t.places[key] = i
	}
	t.list.Set(t.keys)
}

// ScrollToTop shows the first row.
func (t *Table) ScrollToTop() { t.list.ScrollToTop() }

// Focus gives the keyboard to the first row that can be pressed.
func (t *Table) Focus() { t.focusFrom(0, 1) }

// FocusOn gives the keyboard to a row that can be pressed.
func (t *Table) FocusOn(id string) { t.focusFrom(t.places[RowKey{ID: id}], 1) }

func (t *Table) build(key RowKey) ListRow {
	row := t.rows[t.places[key]]
	if row.Object != nil {
		return ListRow{Object: row.Object}
	}
	content, draw := newCells(row)
	switch {
	case row.Open != nil:
		return t.pressable(key, content, draw)
	case row.Shaded:
		content = Panel(t.palette.Panel, 6, content)
	}
	if row.Section {
		content = Column(0, AtLeast(0, sectionRoom, Row(0)), content)
	}
	return ListRow{Object: content, Update: func() { draw(t.rows[t.places[key]].Cells()) }}
}

func (t *Table) pressable(key RowKey, content fyne.CanvasObject, draw func([]Cell)) ListRow {
	row := func() TableRow { return t.rows[t.places[key]] }
	tile := NewTile(t.palette, content, func() { row().Open() })
	tile.Select(false)
	tile.OnFocused = func() { t.list.Reveal(key) }
	tile.OnKey = func(name fyne.KeyName) bool {
		at, listed := t.places[key]
		if !listed { // the row has gone while it had the keyboard
			t.Focus()
			return name != fyne.KeyEscape
		}
		return t.key(at, tile, name)
	}
	if row().Menu != nil {
		tile.OnMenu = func(at fyne.Position) { row().Menu(Area{At: at}) }
	}
	return ListRow{Object: tile, Update: func() {
		cells := row().Cells()
		draw(cells)
		tile.Name = row().Name
		tile.Tip = tipOf(cells, row().Columns)
	}}
}

// tipOf joins the texts of the columns that share their room, since those are the ones that get cut short.
func tipOf(cells []Cell, columns []TableColumn) (tip string) {
	for i, cell := range cells {
		if columns[i].Share == 0 || cell.Text == "" {
			continue
		}
		if tip != "" {
			tip += " · "
		}
		tip += cell.Text
	}
	return tip
}

func (t *Table) key(at int, tile *Tile, name fyne.KeyName) (taken bool) {
	row := t.rows[at]
	last := len(t.rows) - 1
	page := max(int(t.Content.Size().Height/tableRowHeight())-1, 1)
	switch name {
	case fyne.KeyDown, fyne.KeyJ:
		t.focusFrom(at+1, 1)
	case fyne.KeyUp, fyne.KeyK:
		t.focusFrom(at-1, -1)
	case fyne.KeyPageDown:
		t.focusFrom(min(at+page, last), -1)
	case fyne.KeyPageUp:
		t.focusFrom(max(at-page, 0), 1)
	case fyne.KeyHome:
		t.ScrollToTop()
		t.Focus()
	case fyne.KeyEnd:
		t.focusFrom(last, -1)
	case fyne.KeyA, desktop.KeyMenu:
		if row.Menu != nil {
			row.Menu(AreaOf(tile))
		}
	default:
		return row.Key != nil && row.Key(name)
	}
	return true
}

// focusFrom gives the keyboard to the nearest row that can be pressed, from an index on and in a direction.
func (t *Table) focusFrom(at, direction int) {
	for ; at >= 0 && at < len(t.rows); at += direction {
		if t.rows[at].Open == nil {
			continue
		}
		if !slices.ContainsFunc(t.rows[:at], func(above TableRow) bool { return above.Open != nil }) {
			t.ScrollToTop() // so that what is above the first row can be reached
		}
		if tile, built := t.list.Reveal(t.keys[at]).(*Tile); built {
			Focus(tile)
		}
		return
	}
}

// newCells builds a row's cells, and gives the function that draws them.
func newCells(row TableRow) (fyne.CanvasObject, func([]Cell)) {
	var marks []*Icon
	var texts []*Text
	line := container.New(tableColumns(row.Columns))
	for i, cell := range row.Cells() {
		marks = append(marks, NewIcon(Speck, cell.MarkInk))
		texts = append(texts, NewText("", cell.Face, cell.Ink))
		if cell.Path {
			texts[i].KeepEnd()
		}
		if row.Columns[i].Right {
			line.Objects = append(line.Objects, Row(0, Space(), marks[i], texts[i]))
		} else {
			line.Objects = append(line.Objects, Row(6, marks[i], Grow(texts[i])))
		}
	}
	return Pad(0, TableSide, line), func(cells []Cell) {
		for i, cell := range cells {
			ShowIf(cell.Mark != "", marks[i])
			if cell.Mark != "" {
				marks[i].Set(cell.Mark, cell.MarkInk)
			}
			texts[i].Set(cell.Text, cell.Ink)
			Arrange(line.Objects[i].(*fyne.Container))
		}
	}
}

type tableColumns []TableColumn

func (tableColumns) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, tableRowHeight()) }

func (columns tableColumns) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	spare := size.Width + tableGap
	var shares, x float32
	for _, column := range columns {
		spare -= column.Width + tableGap
		shares += column.Share
	}
	for i, column := range columns {
		width := column.Width
		if column.Share > 0 {
			width = float32(int(max(spare, 0) * column.Share / shares))
		}
		Place(objects[i], fyne.NewPos(x, 0), fyne.NewSize(width, size.Height))
		x += width + tableGap
	}
}

// TextRow gives a row that is one text, such as a section's heading.
func TextRow(id string, section bool, cell Cell) TableRow {
	return TableRow{
		ID:      id,
		Section: section,
		Columns: []TableColumn{{Share: 1}},
		Cells:   func() []Cell { return []Cell{cell} },
	}
}

func tableRowHeight() float32 {
	if theme.Touch {
		return theme.TouchTarget
	}
	return 28
}
