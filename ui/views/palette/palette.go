// Package palette is the command palette: one field that finds any action, session or setting.
package palette

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	width       = 560
	top         = 56
	rowHeight   = 32
	rowsInSight = 10
	labelWidth  = 330
)

// An Entry is one thing that the palette can find.
type Entry struct {
	widgets.Command
	// Kind says what sort of thing this is, and Detail tells it from others. Both are searched too.
	Kind, Detail string
}

// A Palette is open until the user runs an entry or closes it. Its methods run on the loop.
type Palette struct {
	colours *theme.Palette
	popup   *widgets.Popup
	field   *widgets.Field
	list    *widgets.List
	search  func(text string)

	entries, found []Entry
	at             int // the index in found of the entry that Enter runs
}

// Open shows the palette over a window. Its last entry always calls search with what was typed.
func Open(colours *theme.Palette, canvas fyne.Canvas, entries []Entry, search func(text string)) *Palette {
	p := &Palette{colours: colours, entries: entries, search: search}
	p.list = widgets.NewList(0, 0, p.buildRow)
	p.field = widgets.NewField(translations.T("palette.hint"))
	p.field.OnChanged = func(string) {
		p.at = 0
		p.find()
		p.list.ScrollToTop()
	}
	p.field.OnSubmitted = func(string) { p.run(p.at) }
	p.field.OnKey = p.key
	rows := widgets.AtLeast(width, rowsInSight*rowHeight, p.list.Content)
	anchor := widgets.Area{At: fyne.NewPos((canvas.Size().Width-width)/2, top)}
	p.popup = widgets.ShowPopup(colours, canvas, anchor, widgets.Pad(4, 4, widgets.Column(8, p.field, rows)))
	p.field.OnEscape = p.popup.Close
	p.find()
	canvas.Focus(p.field)
	return p
}

// Add gives the palette entries that took a while to fetch. If the user has begun to choose, the rows stay as they
// are until the next letter, so that Enter runs what the user saw.
func (p *Palette) Add(entries []Entry) {
	p.entries = append(p.entries, entries...)
	if p.at == 0 && p.field.Text == "" {
		p.find()
	}
}

func (p *Palette) find() {
	type match struct {
		Entry
		score int
	}
	typed := strings.TrimSpace(p.field.Text)
	var matches []match
	for _, entry := range p.entries {
		score := 2 * present.Match(typed, entry.Label)
		if score == 0 && present.Match(typed, entry.Label+" "+entry.Detail+" "+entry.Kind) > 0 {
			score = 1
		}
		if score > 0 {
			matches = append(matches, match{entry, score})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	p.found = p.found[:0]
	for _, m := range matches {
		p.found = append(p.found, m.Entry)
	}
	if typed != "" {
		label := present.SafeLine(translations.T("palette.search", "Text", typed))
		p.found = append(p.found, Entry{Command: widgets.Command{Label: label, Run: func() { p.search(typed) }}})
	}
	keys := make([]widgets.RowKey, len(p.found))
	for i := range keys {
		keys[i] = keyAt(i)
	}
	p.list.Set(keys)
}

// keyAt names a row by its place, so that typing changes the rows' texts and builds none.
func keyAt(index int) widgets.RowKey { return widgets.RowKey{ID: strconv.Itoa(index)} }

func (p *Palette) buildRow(key widgets.RowKey) widgets.ListRow {
	c := p.colours
	index, _ := strconv.Atoi(key.ID)
	label := widgets.NewText("", widgets.Body, c.Text).AtMost(labelWidth)
	detail := widgets.NewText("", widgets.Detail, c.Dim)
	kind := widgets.NewText("", widgets.Detail, c.Faint).Whole()
	keys := widgets.NewText("", widgets.Caption, c.Dim).Whole()
	tick := widgets.NewIcon(widgets.Tick, c.Text)
	row := widgets.Row(8, label, tick, widgets.Grow(detail), kind, keys)
	tile := widgets.NewTile(c, widgets.AtLeast(0, rowHeight, widgets.Pad(0, 8, row)), func() { p.run(index) })
	tile.Disable()
	return widgets.ListRow{Object: tile, Update: func() {
		entry := p.found[index]
		tile.Name = entry.Label
		tile.Select(index == p.at)
		label.Set(entry.Label, c.Text)
		detail.Set(entry.Detail, c.Dim)
		kind.Set(entry.Kind, c.Faint)
		keys.Set(entry.Keys, c.Dim)
		widgets.ShowIf(entry.Checked, tick)
		widgets.ShowIf(entry.Keys != "", keys)
		widgets.Arrange(row)
	}}
}

func (p *Palette) key(name fyne.KeyName) (taken bool) {
	switch name {
	case fyne.KeyDown:
		p.at++
	case fyne.KeyUp:
		p.at--
	case fyne.KeyPageDown:
		p.at += rowsInSight
	case fyne.KeyPageUp:
		p.at -= rowsInSight
	default:
		return false
	}
	p.at = max(min(p.at, len(p.found)-1), 0)
	p.list.Reveal(keyAt(p.at))
	p.list.Update()
	return true
}

func (p *Palette) run(index int) {
	if index < len(p.found) {
		p.popup.Close()
		p.found[index].Run()
	}
}
