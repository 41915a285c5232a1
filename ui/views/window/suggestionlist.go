package window

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/present/compose"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	suggestionHeight = 26
	mostSuggestions  = 8 // in view at once
)

// A suggestionList lies over the conversation, just above the field, which keeps the keyboard. The best suggestion is
// the lowest, next to what is typed.
type suggestionList struct {
	content, room, footer *fyne.Container
	palette               *theme.Palette
	rows                  *widgets.List

	changed func()
	pick    func(compose.Suggestion)
	buttons func(core.Prompt) []fyne.CanvasObject

	suggestions []compose.Suggestion
	keys        []widgets.RowKey // one for each suggestion
	marked      int              // or -1
	version     int              // rows are built anew for each
}

func newSuggestionList(
	p *theme.Palette,
	changed func(),
	pick func(compose.Suggestion),
	buttons func(core.Prompt) []fyne.CanvasObject,
) *suggestionList {
	l := &suggestionList{palette: p, changed: changed, pick: pick, buttons: buttons, footer: widgets.Column(0)}
	l.rows = widgets.NewList(0, 0, l.buildRow)
	l.room = widgets.Grow(l.rows.Content)
	inner := widgets.Column(0, l.room, widgets.Pad(4, 8, l.footer))
	// The tile keeps a click beside the rows from reaching a button below the list.
	shield := widgets.NewTile(p, widgets.Panel(p.Panel, 10, widgets.Pad(4, 4, inner)), nil)
	shield.Disable()
	l.content = widgets.Panel(p.Hover, 11, widgets.Pad(1, 1, shield))
	l.content.Hide()
	return l
}

func (l *suggestionList) show(suggestions []compose.Suggestion, marked int, footer string) {
	l.suggestions = suggestions
	l.marked = min(marked, len(suggestions)-1)
	l.version++
	l.keys = nil
	for i := range suggestions {
		l.keys = append(l.keys, widgets.RowKey{Kind: "suggestion", ID: fmt.Sprint(l.version, " ", i)})
	}
	upward := slices.Clone(l.keys)
	slices.Reverse(upward)
	height := float32(min(len(suggestions), mostSuggestions)) * l.rowHeight()
	widgets.ShowIf(height > 0, l.room)
	l.room.Objects[0] = widgets.AtLeast(0, height, l.rows.Content)
	widgets.Fill(l.footer, widgets.NewText(footer, widgets.Detail, l.palette.Dim))
	l.content.Show()
	l.changed()
	l.rows.Set(upward)
	l.content.Refresh()
	l.reveal()
}

func (l *suggestionList) hide() {
	if l.content.Visible() {
		l.content.Hide()
		l.suggestions = nil
		l.keys = nil
		l.rows.Set(nil)
		l.changed()
	}
}

func (*suggestionList) rowHeight() float32 {
	if theme.Touch {
		return theme.TouchTarget
	}
	return suggestionHeight
}

// current gives the suggestion that is marked, or nil.
func (l *suggestionList) current() *compose.Suggestion {
	if l.marked < 0 || l.marked >= len(l.suggestions) {
		return nil
	}
	return &l.suggestions[l.marked]
}

// move marks another suggestion. With none marked, either direction leads to the best.
func (l *suggestionList) move(up int) {
	l.marked = min(max(l.marked+up, 0), len(l.suggestions)-1)
	l.reveal()
	l.rows.Update()
	l.changed()
}

func (l *suggestionList) reveal() {
	if len(l.keys) > 0 {
		l.rows.Reveal(l.keys[max(l.marked, 0)])
	}
}

func (l *suggestionList) buildRow(key widgets.RowKey) widgets.ListRow {
	p := l.palette
	at := slices.Index(l.keys, key)
	if at < 0 { // the list is being laid out between two sets of rows
		return widgets.ListRow{Object: widgets.AtLeast(0, l.rowHeight(), widgets.Space())}
	}
	suggestion := l.suggestions[at]
	row := widgets.Row(8,
		widgets.NewText(suggestion.Label, widgets.Body, p.Text),
		widgets.Grow(widgets.NewText(suggestion.Detail, widgets.Detail, p.Dim)),
		widgets.NewText(suggestion.Tag, widgets.Detail, p.Dim).Whole(),
	)
	if suggestion.Prompt != nil {
		row.Add(widgets.Row(0, l.buttons(*suggestion.Prompt)...))
	}
	tile := widgets.NewTile(p, widgets.AtLeast(0, l.rowHeight(), widgets.Pad(0, 8, row)), func() { l.pick(suggestion) })
	tile.Name = suggestion.Label
	tile.Disable()
	update := func() { tile.Select(at == l.marked) }
	update()
	return widgets.ListRow{Object: tile, Update: update}
}
