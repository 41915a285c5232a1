package branchview

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/present/branchpage"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

const (
	leastWidth = 200
	markRoom   = 24
	panelInset = 12
)

// section draws a section on a panel. With fromEnd, output that has to scroll starts at its last line.
func (f *Forms) section(
	s branchpage.Section,
	width float32,
	rows int,
	fromEnd bool,
	outer fyne.Scrollable,
) fyne.CanvasObject {
	p := f.Palette
	width -= 2 * panelInset
	body := widgets.Column(10)
	for _, row := range s.Rows {
		body.Add(f.row(row, width))
	}
	if len(s.Buttons) > 0 {
		body.Add(f.buttons(s.Buttons, width, widgets.Ordinary))
	}
	if len(s.Output) > 0 {
		listing := textview.NewListing(p.OnPanel(), s.Output, width, rows).Inside(outer)
		if fromEnd {
			listing.ShowEnd()
		}
		body.Add(listing)
	}
	panel := widgets.Panel(p.Panel, 10, widgets.Pad(panelInset, panelInset, body))
	if s.Title == "" {
		return panel
	}
	return widgets.Column(6, widgets.Pad(0, 2, widgets.NewText(s.Title, widgets.Caption, p.Dim)), panel)
}

func (f *Forms) row(row branchpage.Row, width float32) fyne.CanvasObject {
	p := f.Palette
	line := widgets.Row(8)
	ink := p.Text
	if row.State != "" {
		line.Add(widgets.Column(0, widgets.Pad(2, 0, widgets.NewIcon(widgets.ShapeOf(row.State), p.Of(row.State)))))
		width -= markRoom
	}
	if row.State == core.Failed && row.Detail == "" || row.State == core.Waiting && row.Detail == "" {
		ink = p.Of(row.State)
	}
	buttons := f.buttons(row.Buttons, width, widgets.Quiet)
	beside := len(row.Buttons) > 0 && buttons.MinSize().Width < width/2
	if beside {
		width -= buttons.MinSize().Width + 8
	}
	texts := widgets.Column(2, widgets.Prose(row.Text, widgets.Body, ink, width))
	if row.Detail != "" {
		texts.Add(widgets.Prose(row.Detail, widgets.Detail, p.Dim, width))
	}
	line.Add(widgets.Grow(texts))
	if beside {
		line.Add(buttons)
	} else if len(row.Buttons) > 0 {
		texts.Add(buttons)
	}
	return line
}

func (f *Forms) buttons(all []branchpage.Button, width float32, weight widgets.Weight) *fyne.Container {
	var tiles []fyne.CanvasObject
	for _, offered := range all {
		own := weight
		if offered.Primary {
			own = widgets.Primary
		}
		button := widgets.NewButton(f.Palette.OnPanel(), offered.Label, own, func() { f.Press(offered) })
		button.Enable(!f.isSending(offered.Action))
		tiles = append(tiles, button.Tile)
	}
	return widgets.Wrap(width, 8, tiles...)
}
