// Package today shows what all agents did on one day.
package today

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	margin       = 24
	figureWidth  = 130
	refreshEvery = 10 * time.Second
	copiedTime   = 2 * time.Second
)

// A Page is the Today tab.
type Page struct {
	Content *fyne.Container

	env     widgets.Env
	palette *theme.Palette
	open    func(session string, seq int64)

	heading        *widgets.Text
	date           *widgets.Field
	earlier, later widgets.Button
	top, copySlot  *fyne.Container
	summary, bare  *fyne.Container
	table          *widgets.Table

	day             time.Time // its noon; zero follows the present day
	report          core.DayReport
	fetch           widgets.Fetch[core.DayReport]
	refresh, copied widgets.Alarm
}

// New makes the page. Pressing a line calls open with its session and entry.
func New(env widgets.Env, p *theme.Palette, open func(session string, seq int64)) *Page {
	page := &Page{
		env:      env,
		palette:  p,
		open:     open,
		heading:  widgets.NewText("", widgets.Heading, p.Text),
		date:     widgets.NewField(time.DateOnly),
		copySlot: widgets.Stack(),
		summary:  widgets.Stack(),
		bare:     widgets.Stack(),
		table:    widgets.NewTable(p, margin),
	}
	page.date.OnChanged = func(text string) {
		day, err := time.ParseInLocation(time.DateTime, text+" 12:00:00", time.Local)
		if err == nil && text != page.shownDay().Format(time.DateOnly) {
			page.turnTo(day)
		}
	}
	step := func(days int) func() { return func() { page.turnTo(page.shownDay().AddDate(0, 0, days)) } }
	page.earlier = widgets.NewIconButton(p, translations.T("day.earlier"), widgets.Left, widgets.Quiet, step(-1))
	page.later = widgets.NewIconButton(p, translations.T("day.later"), widgets.Right, widgets.Quiet, step(1))
	page.top = widgets.Row(4,
		widgets.Grow(page.heading),
		page.earlier.Tile,
		widgets.AtLeast(104, 0, page.date),
		page.later.Tile,
		widgets.AtLeast(8, 0, widgets.Row(0)),
		page.copySlot,
	)
	page.offerCopy("day.copy")
	body := widgets.Stack(page.table.Content, widgets.Yielding(page.bare))
	page.Content = widgets.Column(0, widgets.Pad(16, margin, page.top), widgets.Grow(body))
	return page
}

// FitPhone leaves only the day's name and arrows in the top row, after a button that calls back.
func (page *Page) FitPhone(back func()) {
	leave := widgets.NewIconButton(page.palette, translations.T("card.back"), widgets.Cross, widgets.Quiet, back)
	page.top.Objects = []fyne.CanvasObject{widgets.Grow(page.heading), page.earlier.Tile, page.later.Tile, leave.Tile}
}

// nameOf gives a day's heading, which on a phone has to be short.
func (page *Page) nameOf(day time.Time) string {
	if theme.Touch {
		return present.DayName(day, page.env.Now())
	}
	return translations.Date("format.date", day)
}

func (page *Page) shownDay() time.Time {
	year, month, day := cmp.Or(page.day, page.env.Now()).Date()
	return time.Date(year, month, day, 12, 0, 0, 0, time.Local)
}

func (page *Page) turnTo(day time.Time) {
	page.day = day
	if day.Format(time.DateOnly) == page.env.Now().Format(time.DateOnly) {
		page.day = time.Time{}
	}
	page.table.ScrollToTop()
	page.Open()
}

// Open fetches the day, and again now and then until [Page.Leave].
func (page *Page) Open() {
	day := page.shownDay()
	if text := day.Format(time.DateOnly); page.heading.String() != page.nameOf(day) {
		page.date.SetText(text)
	}
	page.heading.Set(page.nameOf(day), page.palette.Text)
	page.later.Enable(core.DayOf(day).To.Before(page.env.Now()))
	page.fetch.Ask(page.env, core.DayOf(day), page.draw)
	page.refresh.Set(page.env, refreshEvery, page.Open)
}

// Leave stops fetching.
func (page *Page) Leave() {
	page.refresh.Stop()
	page.fetch.Stop()
}

func (page *Page) offerCopy(label string) {
	button := widgets.NewButton(page.palette, translations.T(label), widgets.Ordinary, func() {
		fyne.CurrentApp().Clipboard().SetContent(present.DayMarkdown(&page.report))
		page.offerCopy("agents.copied")
		page.copied.Set(page.env, copiedTime, func() { page.offerCopy("day.copy") })
	})
	widgets.Fill(page.copySlot, widgets.AtLeast(148, 0, button.Tile))
}

func (page *Page) draw(report core.DayReport, err error) {
	p := page.palette
	if err == nil && page.report.Hours != nil && reflect.DeepEqual(report, page.report) {
		return
	}
	page.report = report
	widgets.ShowIf(len(report.Sessions) > 0, page.table.Content)
	widgets.ShowIf(len(report.Sessions) == 0, page.bare)
	if err != nil {
		widgets.Fill(page.bare, widgets.Empty(p, translations.T("dialog.failed"), present.Problem(err)))
		return
	}
	widgets.Fill(page.bare, widgets.Empty(p, translations.T("day.emptyTitle"), translations.T("day.emptyHint")))
	page.drawSummary(&report)
	summary := widgets.TableRow{ID: "summary", Object: page.summary}
	page.table.Set(slices.Concat([]widgets.TableRow{summary}, page.projectRows(&report), page.listRows(&report)))
	page.Content.Refresh()
}

func (page *Page) drawSummary(r *core.DayReport) {
	p := page.palette
	figures := widgets.Row(12)
	if theme.Touch {
		figures = container.NewGridWithColumns(3)
	}
	for _, figure := range present.DayFigures(r) {
		figures.Add(widgets.Grow(widgets.Column(4,
			widgets.NewText(figure.Value, widgets.Heading, p.Text).Whole(),
			widgets.NewText(figure.Name, widgets.Detail, p.Dim).Whole().AtMost(figureWidth),
		)))
	}
	widgets.Fill(page.summary, widgets.Panel(p.Panel, 10, widgets.Pad(12, 14, widgets.Column(16, figures, chart(p, r)))))
}
