package window

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// gauges show the import's progress and the plans' limits, below a list of sessions.
type gauges struct {
	*frame
	content   *fyne.Container
	importing *importBar
	limits    *widgets.LimitMeters
}

func newGauges(f *frame) *gauges {
	g := &gauges{frame: f, importing: newImportBar(f), limits: widgets.NewLimitMeters(f.palette, false)}
	g.content = widgets.Pad(8, 16, widgets.Column(12, g.importing.content, g.limits.Container))
	return g
}

func (g *gauges) draw() {
	g.importing.draw(g.snapshot.Import)
	if g.short() && !theme.Touch { // the island has the limits too, and the list needs the room
		widgets.ShowIf(false, g.limits.Container)
	} else {
		g.limits.Draw(g.snapshot, g.env.Now())
	}
	widgets.ShowIf(g.limits.Visible() || g.importing.content.Visible(), g.content)
}

// An importBar shows how far the import of earlier conversations has come. It is hidden while there is none.
type importBar struct {
	content, bar  *fyne.Container
	palette       *theme.Palette
	caption       *widgets.Text
	pause, resume widgets.Button
	shown         core.ImportProgress
}

func newImportBar(f *frame) *importBar {
	p := f.palette
	b := &importBar{palette: p, bar: widgets.Stack(), caption: widgets.NewText("", widgets.Detail, p.Dim)}
	pausing := func(paused bool) func() { return func() { f.env.Send(core.PauseImport{Paused: paused}, f.report) } }
	b.pause = widgets.NewButton(p, translations.T("history.pause"), widgets.Quiet, pausing(true))
	b.resume = widgets.NewButton(p, translations.T("history.resume"), widgets.Quiet, pausing(false))
	b.content = widgets.Row(4, widgets.Grow(widgets.Column(6, b.caption, b.bar)), b.pause.Tile, b.resume.Tile)
	b.content.Hide()
	return b
}

func (b *importBar) draw(progress core.ImportProgress) {
	if progress == b.shown {
		return
	}
	b.shown = progress
	b.caption.Set(translations.T("history.progress", "Done", progress.Done, "Total", progress.Total), b.palette.Dim)
	share := float64(progress.Done) / float64(max(progress.Total, 1))
	widgets.Fill(b.bar, widgets.Bar(share, b.palette.Blue, b.palette.Hover))
	widgets.ShowIf(progress.Total > 0, b.content)
	widgets.ShowIf(progress.Paused, b.resume.Tile)
	widgets.ShowIf(!progress.Paused, b.pause.Tile)
	b.content.Refresh()
}
