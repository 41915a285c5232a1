package card

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/translations"
	"skerry/ui/present/markdown"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

// A document shows a plan. It is also its own layout, so that its hint knows whether the end is in view.
type document struct {
	content *fyne.Container
	view    *textview.View
	hint    *widgets.Text
	palette *theme.Palette
	height  float32 // at least
}

func newDocument(p *theme.Palette, source string) *document {
	d := &document{view: textview.New(p, 4), hint: widgets.NewText("", widgets.Detail, p.Amber), palette: p}
	lines := textview.Markdown(p, source)
	if undrawn := markdown.Undrawn(source); len(undrawn) > 0 {
		heading := textview.Text(translations.T("card.undrawn"), widgets.Detail, p.Dim)
		heading.Gap = 16
		written := textview.Language{}.Lines(p, strings.Join(undrawn, "\n"), p.Text)
		lines = append(append(lines, heading), textview.Boxed(written, p.Panel, 0, 4)...)
	}
	d.view.Open(&textview.List[int]{Items: []int{0}, Draw: func(int) []textview.Line { return lines }})
	d.view.OnScrolled = d.drawHint
	d.content = container.New(d, widgets.Column(2, widgets.Grow(d.view), d.hint))
	return d
}

func (d *document) drawHint() {
	hint := translations.T("card.planScrolls")
	if d.view.AtEnd() {
		hint = ""
	}
	d.hint.Set(hint, d.palette.Amber)
}

func (d *document) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, d.height) }

func (d *document) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	widgets.Place(objects[0], fyne.Position{}, size)
	d.drawHint()
}

// fitPlan has the plan take whatever height a window gives it. Elsewhere it gets about as much as it needs.
func (c *Card) fitPlan() {
	const roomForHeadings = 48
	p := c.host.Palette
	if c.document == nil {
		c.document = newDocument(p, c.content.Plan)
	}
	if !c.fitted {
		asRows := textview.NewListing(p, c.content.Lines, c.host.Width, c.host.MaxRows)
		c.document.height = asRows.MinSize().Height + roomForHeadings
	} else {
		c.document.height = 0
	}
	widgets.Fill(c.body, append([]fyne.CanvasObject{widgets.Grow(c.document.content)}, c.warnings()...)...)
}
