// Package today shows what all agents did on one day.
package today

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"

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

	heading       *widgets.Text
	date          *widgets.Field
	later         widgets.Button
	top, copySlot *fyne.Container
	summary, bare *fyne.Container
	table         *widgets.Table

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
	page.later = widgets.NewIconButton(p, translations.T("day.later"), widgets.Right, widgets.Quiet, step(1))
	page.top = widgets.Row(4,
		widgets.Grow(page.heading),
		widgets.NewIconButton(p, translations.T("day.earlier"), widgets.Left, widgets.Quiet, step(-1)).Tile,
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
	if text := day.Format(time.DateOnly); page.heading.String() != translations.Date("format.date", day) {
		page.date.SetText(text)
	}
	page.heading.Set(translations.Date("format.date", day), page.palette.Text)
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
	figure := func(value, name string) fyne.CanvasObject {
		return widgets.Grow(widgets.Column(4,
			widgets.NewText(value, widgets.Heading, p.Text).Whole(),
			widgets.NewText(translations.T(name), widgets.Detail, p.Dim).Whole().AtMost(figureWidth),
		))
	}
	figures := widgets.Row(12,
		figure(strconv.Itoa(len(r.Sessions)), "day.sessions"),
		figure(strconv.Itoa(len(r.Tasks)), "day.tasks"),
		figure(strconv.Itoa(len(r.Files)), "day.files"),
		figure(strconv.Itoa(len(r.Approvals)), "day.approvals"),
		figure(present.Duration(r.Waited), "day.waited"),
	)
	widgets.Fill(page.summary, widgets.Panel(p.Panel, 10, widgets.Pad(12, 14, widgets.Column(16, figures, chart(p, r)))))
}
