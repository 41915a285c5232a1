package island

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
)

const (
	previewWidth  = 520
	previewMargin = 8
	screenShare   = 0.6 // of the screen's height, that the island takes at most
	rowHeight     = 28
	taskWidth     = 176
	rowsThatFit   = 9 // with the lead, ten sessions never need scrolling
)

// preview is the lead session in some detail, and a row for each of the others.
type preview struct {
	content, column, otherRows     *fyne.Container
	list                           *widgets.List
	problem                        *widgets.Text
	notice, empty, others, caption *fyne.Container
	lead                           *leadView
	counts                         *countsView
	limits                         *widgets.LimitMeters
	plans                          *fyne.Container
	open                           func(session string)

	// What the rows draw, as they come into sight.
	snapshot *core.Snapshot
	rows     map[string]triage.Row
	now      time.Time
}

func newPreview(open func(session string)) *preview {
	p := &preview{problem: widgets.NewText("", widgets.Detail, palette.Coral), lead: newLeadView(), open: open}
	p.counts = newCountsView(true)
	p.caption = widgets.Pad(6, 12, p.counts.content)
	p.list = widgets.NewList(0, 0, p.buildRow)
	p.notice = widgets.Pad(4, 8, widgets.Row(8, widgets.NewIcon(widgets.Triangle, palette.Coral), p.problem))
	emptyText := widgets.Column(2,
		widgets.NewText(translations.T("empty.title"), widgets.Title, palette.Text),
		widgets.NewText(translations.T("island.emptyHint"), widgets.Body, palette.Dim),
	)
	p.empty = widgets.Pad(8, 8, widgets.Row(12, widgets.NewPuffin(assets.Asleep, 32).Image, widgets.Grow(emptyText)))
	p.otherRows = widgets.Column(0, p.caption, widgets.Grow(p.list.Content))
	p.others = widgets.Grow(p.otherRows)
	p.limits = widgets.NewLimitMeters(palette, true)
	p.plans = widgets.Pad(4, previewMargin, p.limits.Container)
	p.column = widgets.Column(0, p.plans, p.notice, p.empty, p.lead.content, p.others)
	p.content = widgets.Pad(previewMargin, previewMargin, p.column)
	return p
}

func (p *preview) draw(
	snapshot *core.Snapshot,
	lead *core.Session,
	rows []triage.Row,
	screenHeight float32,
	now time.Time,
) (fyne.CanvasObject, fyne.Size) {
	problem := slices.IndexFunc(snapshot.Problems, func(problem core.Problem) bool { return !problem.Past })
	if problem >= 0 {
		p.problem.Set(present.Problem(snapshot.Problems[problem].Message), palette.Coral)
	}
	p.limits.Draw(snapshot, now)
	widgets.ShowIf(p.limits.Visible(), p.plans)
	widgets.ShowIf(problem >= 0, p.notice)
	widgets.ShowIf(lead == nil, p.empty)
	widgets.ShowIf(lead != nil, p.lead.content)
	others := slices.DeleteFunc(rows, func(row triage.Row) bool { return row.Session == lead })
	widgets.ShowIf(len(others) > 0, p.others)
	widgets.ShowIf(p.counts.draw(snapshot.Sessions, widgets.Dot) > 0, p.caption)
	p.drawRows(snapshot, others, now)

	most := float32(int(screenHeight * screenShare))
	height := 2*previewMargin + heightOf(p.plans) + heightOf(p.notice) + heightOf(p.empty)
	if len(others) > 0 {
		height += heightOf(p.caption)
	}
	if lead != nil {
		rowsHeight := float32(min(len(others), rowsThatFit)) * rowHeight
		p.lead.draw(snapshot, lead, most-height-rowsHeight, now)
	}
	height += heightOf(p.lead.content) + float32(len(others))*rowHeight
	widgets.Arrange(p.column)
	widgets.Arrange(p.otherRows)
	return p.content, fyne.NewSize(previewWidth, min(height, most))
}

func heightOf(object fyne.CanvasObject) float32 {
	if !object.Visible() {
		return 0
	}
	return object.MinSize().Height
}

func (p *preview) drawRows(snapshot *core.Snapshot, rows []triage.Row, now time.Time) {
	p.snapshot = snapshot
	p.now = now
	p.rows = make(map[string]triage.Row, len(rows))
	keys := make([]widgets.RowKey, len(rows))
	for i, row := range rows {
		p.rows[row.Session.ID] = row
		keys[i].ID = row.Session.ID
	}
	p.list.Set(keys)
}

func (p *preview) buildRow(key widgets.RowKey) widgets.ListRow {
	row := newSessionRow(p.rows[key.ID].Session, func() { p.open(key.ID) })
	return widgets.ListRow{Object: row.tile, Update: func() { row.draw(p.snapshot, p.rows[key.ID], p.now) }}
}

// A sessionRow has a session's task, and then its project and what it wants or does.
type sessionRow struct {
	tile                     *widgets.Tile
	row                      *fyne.Container
	mark                     *widgets.Icon
	task, place, detail, age *widgets.Text
}

func newSessionRow(s *core.Session, open func()) *sessionRow {
	r := &sessionRow{
		mark:   widgets.NewIcon(widgets.Ring, palette.Faint),
		task:   widgets.NewText("", widgets.Body, palette.Text),
		place:  widgets.NewText("", widgets.Detail, palette.Dim).AtMost(88),
		detail: widgets.NewText("", widgets.Detail, palette.Dim),
		age:    widgets.NewText("", widgets.Detail, palette.Faint).Whole(),
	}
	r.row = widgets.Row(8,
		widgets.Pad(0, 4, r.mark),
		widgets.Chip(palette, present.SafeLine(s.Badge)),
		widgets.AtLeast(taskWidth, 0, r.task),
		r.place,
		widgets.Grow(r.detail),
		r.age,
	)
	r.tile = widgets.NewTile(palette, widgets.AtLeast(0, rowHeight, widgets.Pad(0, 8, r.row)), open)
	return r
}

func (r *sessionRow) draw(snapshot *core.Snapshot, row triage.Row, now time.Time) {
	state := row.State()
	ink := palette.Wording(state)
	if state == core.Done {
		ink = palette.Dim // its tick is green, and the text of every result in green would drown what needs the user
	}
	r.mark.Set(widgets.ShapeOf(state), palette.Of(state))
	r.task.Set(present.Title(row.Session), palette.Text)
	r.place.Set(present.Project(row.Session), palette.Faint)
	r.detail.Set(row.Detail(snapshot, now), ink)
	r.age.Set(row.Age(now), palette.Faint)
	widgets.Arrange(r.row)
}
