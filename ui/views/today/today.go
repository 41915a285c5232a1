// Package today shows what all agents did on one day.
package today

import (
	"cmp"
	"fmt"
	"reflect"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	margin       = 24
	refreshEvery = 10 * time.Second
	copiedTime   = 2 * time.Second
)

// A Page is the Today tab.
type Page struct {
	Content *fyne.Container

	env     widgets.Env
	palette *theme.Palette
	open    func(session string, seq int64)

	heading             *widgets.Text
	date                *widgets.Field
	later               widgets.Button
	top, copySlot       *fyne.Container
	summary, full, bare *fyne.Container
	lists               *textview.View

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
		summary:  widgets.Column(12),
		bare:     widgets.Stack(),
		lists:    textview.New(p, margin),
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
	page.full = widgets.Column(0, widgets.Pad(0, margin, page.summary), widgets.Grow(page.lists))
	page.full.Hide()
	page.Content = widgets.Column(0, widgets.Pad(16, margin, page.top), widgets.Grow(widgets.Stack(page.full, page.bare)))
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
	page.lists.ScrollTo(0)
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
	widgets.ShowIf(len(report.Sessions) > 0, page.full)
	widgets.ShowIf(len(report.Sessions) == 0, page.bare)
	if err != nil {
		widgets.Fill(page.bare, widgets.Empty(p, translations.T("dialog.failed"), present.Problem(err)))
		return
	}
	widgets.Fill(page.bare, widgets.Empty(p, translations.T("day.emptyTitle"), translations.T("day.emptyHint")))
	figure := func(value, name string) fyne.CanvasObject {
		return widgets.Panel(p.Panel, 10, widgets.Pad(12, 14, widgets.Column(4,
			widgets.NewText(value, widgets.Heading, p.Text),
			widgets.NewText(translations.T(name), widgets.Detail, p.Dim),
		)))
	}
	widgets.Fill(page.summary, container.NewGridWithColumns(5,
		figure(fmt.Sprint(len(report.Sessions)), "day.sessions"), figure(fmt.Sprint(len(report.Tasks)), "day.tasks"),
		figure(fmt.Sprint(len(report.Files)), "day.files"), figure(fmt.Sprint(len(report.Approvals)), "day.approvals"),
		figure(present.Duration(report.Waited), "day.waited")), chart(p, &report))
	page.lists.Update(textview.Lazy(page.blocks(&report)), 0)
	page.Content.Refresh()
}

func (page *Page) blocks(r *core.DayReport) (blocks []func() []textview.Line) {
	p := page.palette
	section := func(key string, count int, row func(i int) textview.Line) {
		for i := range count {
			blocks = append(blocks, func() []textview.Line {
				heading := textview.Text(translations.T(key), widgets.Caption, p.Dim)
				heading.Gap = 12
				heading.Roomy = true
				if i == 0 {
					return []textview.Line{heading, row(i)}
				}
				return []textview.Line{row(i)}
			})
		}
	}
	line := func(session string, seq int64, main textview.Span, rest, trail string) textview.Line {
		s := r.Session(session)
		main.Ink = p.Text
		return textview.Line{
			Spans: []textview.Span{
				{Text: present.Join(cmp.Or(s.Project, s.Label)) + "   ", Face: widgets.Body, Ink: p.Dim},
				main,
				{Text: "   " + rest, Face: widgets.Body, Ink: p.Dim},
			},
			OneRow: true,
			Roomy:  true,
			Trail:  trail,
			Tap:    func() { page.open(session, seq) },
		}
	}
	section("day.sessions", len(r.Sessions), func(i int) textview.Line {
		s := r.Sessions[i]
		return line(
			s.ID,
			0,
			textview.Span{Text: present.TitleOrUntitled(s.Title), Face: widgets.Body},
			"",
			present.DaySession(s),
		)
	})
	section("day.tasks", len(r.Tasks), func(i int) textview.Line {
		task := r.Tasks[i]
		prompt := textview.Span{Text: present.Join(task.Prompt), Face: widgets.Body}
		return line(task.Session, task.Seq, prompt, present.Join(task.Result), present.Clock(task.At))
	})
	section("day.approvals", len(r.Approvals), func(i int) textview.Line {
		e := r.Approvals[i]
		asked := textview.Span{Text: present.Asked(e), Face: widgets.Code}
		outcome := present.Join(present.Settlement(e.Settlement), present.Clock(e.At))
		return line(e.Session, e.Seq, asked, present.Provenance(e.Settlement), outcome)
	})
	section("day.files", len(r.Files), func(i int) textview.Line {
		return line(r.Files[i].Session, 0, textview.Span{Text: present.DayFile(r, r.Files[i]), Face: widgets.Code}, "", "")
	})
	return blocks
}
