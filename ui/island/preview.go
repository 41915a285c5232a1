package island

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/meter"
	"skerry/ui/plain"
	"skerry/ui/words"
)

const (
	previewWidth  = 520
	previewMargin = 8
	screenShare   = 0.6
	rowHeight     = 28
	rowsThatFit   = 9 // with the lead, ten sessions never need scrolling
)

// preview is the lead session in some detail, and a row for each of the others.
type preview struct {
	content, column                *fyne.Container
	list                           *kit.List
	problem                        *kit.Text
	notice, empty, others, caption *fyne.Container
	lead                           *leadView
	limits                         *meter.Limits
	plans                          *fyne.Container
	open                           func(session string)

	// What the rows draw, as they come into sight.
	snapshot *core.Snapshot
	sessions map[string]*core.Session
	now      time.Time
}

func newPreview(open func(session string)) *preview {
	p := &preview{problem: kit.NewText("", kit.Detail, palette.Coral), lead: newLeadView(), open: open}
	p.caption = kit.Pad(4, 12, kit.NewText(translations.T("island.otherSessions"), kit.Caption, palette.Dim))
	p.list = kit.NewList(0, 0, p.buildRow)
	p.notice = kit.Pad(4, 8, kit.Row(8, kit.NewIcon(kit.Triangle, palette.Coral), p.problem))
	p.empty = kit.Pad(8, 8, kit.Row(12, kit.NewPuffin(assets.Asleep, 32).Image, kit.Grow(kit.Column(2,
		kit.NewText(translations.T("empty.title"), kit.Title, palette.Text),
		kit.NewText(translations.T("island.emptyHint"), kit.Body, palette.Dim)))))
	p.others = kit.Grow(kit.Column(0, p.caption, kit.Grow(p.list.Content)))
	p.limits = meter.NewLimits(palette, true)
	p.plans = kit.Pad(4, previewMargin, p.limits.Container)
	p.column = kit.Column(0, p.plans, p.notice, p.empty, p.lead.content, p.others)
	p.content = kit.Pad(previewMargin, previewMargin, p.column)
	return p
}

func (p *preview) draw(snapshot *core.Snapshot, lead *core.Session, live []*core.Session, screenHeight float32, now time.Time) (fyne.CanvasObject, fyne.Size) {
	problem := slices.IndexFunc(snapshot.Problems, func(problem core.Problem) bool { return !problem.Past })
	if problem >= 0 {
		p.problem.Set(words.Problem(snapshot.Problems[problem].Message), palette.Coral)
	}
	p.limits.Draw(snapshot, now)
	kit.ShowIf(p.limits.Visible(), p.plans)
	kit.ShowIf(problem >= 0, p.notice)
	kit.ShowIf(lead == nil, p.empty)
	kit.ShowIf(lead != nil, p.lead.content)
	others := slices.DeleteFunc(slices.Clone(live), func(s *core.Session) bool { return s == lead })
	kit.ShowIf(len(others) > 0, p.others)
	p.drawRows(snapshot, others, now)

	most := float32(int(screenHeight * screenShare))
	height := 2*previewMargin + heightOf(p.plans) + heightOf(p.notice) + heightOf(p.empty)
	if len(others) > 0 {
		height += heightOf(p.caption)
	}
	if lead != nil {
		p.lead.draw(snapshot, lead, most-height-float32(min(len(others), rowsThatFit))*rowHeight, now)
	}
	height += heightOf(p.lead.content) + float32(len(others))*rowHeight
	kit.Arrange(p.column)
	return p.content, fyne.NewSize(previewWidth, min(height, most))
}

func heightOf(object fyne.CanvasObject) float32 {
	if !object.Visible() {
		return 0
	}
	return object.MinSize().Height
}

func (p *preview) drawRows(snapshot *core.Snapshot, sessions []*core.Session, now time.Time) {
	p.snapshot = snapshot
	p.now = now
	p.sessions = snapshot.SessionsByID()
	keys := make([]kit.RowKey, len(sessions))
	for i, session := range sessions {
		keys[i].ID = session.ID
	}
	p.list.Set(keys)
}

func (p *preview) buildRow(key kit.RowKey) kit.ListRow {
	row := newSessionRow(p.sessions[key.ID], func() { p.open(key.ID) })
	return kit.ListRow{Object: row.tile, Update: func() { row.draw(p.snapshot, p.sessions[key.ID], p.now) }}
}

type sessionRow struct {
	tile                 *kit.Tile
	row                  *fyne.Container
	mark                 *kit.Icon
	project, status, age *kit.Text
}

func newSessionRow(s *core.Session, open func()) *sessionRow {
	r := &sessionRow{
		mark: kit.NewIcon(kit.Ring, palette.Faint), project: kit.NewText("", kit.Body, palette.Text).AtMost(200),
		status: kit.NewText("", kit.Body, palette.Dim), age: kit.NewText("", kit.Detail, palette.Faint).Whole(),
	}
	r.row = kit.Row(8, kit.Pad(0, 4, r.mark), kit.Chip(palette, plain.Line(s.Chip)), kit.AtLeast(124, 0, r.project), kit.Grow(r.status), r.age)
	r.tile = kit.NewTile(palette, kit.AtLeast(0, rowHeight, kit.Pad(0, 8, r.row)), open)
	return r
}

func (r *sessionRow) draw(snapshot *core.Snapshot, s *core.Session, now time.Time) {
	r.mark.Set(kit.ShapeOf(s.Outlook()), palette.Of(s.Outlook()))
	place := words.Project(s)
	if s.Repository != "" && s.Repository != s.Root {
		place = words.Place(s) // or its worktrees would look alike
	}
	r.project.Set(place, palette.Text)
	r.status.Set(words.Status(snapshot, s, now), palette.Wording(s.Outlook()))
	r.age.Set(words.Join(words.Mode(s.Mode), words.Span(now.Sub(s.ChangedAt))), palette.Faint)
	kit.Arrange(r.row)
}
