package island

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/diffview"
	"skerry/ui/kit"
	"skerry/ui/listing"
	"skerry/ui/meter"
	"skerry/ui/plain"
	"skerry/ui/words"
)

const (
	leadGap     = 8
	leadWidth   = previewWidth - 4*previewMargin
	planRows    = 4
	diffRows    = 5
	planRowSize = 22
)

// leadView is the top of the preview: one session's step, plan and latest edit.
type leadView struct {
	content, column *fyne.Container
	shown           leadModel
}

// leadModel is all that a leadView draws, so that it is built again only when that changes.
type leadModel struct {
	chip, place, title, mode, status, detail, evidence string

	state    core.State
	demo     bool
	usage    core.Usage
	worrying bool
	plan     []core.PlanItem
	edit     *core.FileChange
	room     float32
}

func newLeadView() *leadView {
	column := kit.Column(leadGap)
	return &leadView{column: column, content: kit.Pad(previewMargin, previewMargin, column)}
}

// draw leaves out the diff, and then the plan, where room is short.
func (v *leadView) draw(snapshot *core.Snapshot, s *core.Session, room float32, now time.Time) {
	m := leadModel{
		chip: plain.Line(s.Chip), place: words.Place(s), title: words.Title(s), mode: words.Mode(s.Mode),
		status: words.Status(snapshot, s, now), state: s.Outlook(),
		demo: snapshot.Demo, plan: s.Plan, edit: s.LatestEdit, room: room,
	}
	if m.detail = words.Note(s.Note()); m.detail == "" && (s.State == core.Waiting || s.State == core.Done) {
		m.detail = plain.Line(cmp.Or(s.Question, s.Result))
	}
	if m.usage = (core.Usage{Context: s.Usage.Context, Window: s.Usage.Window}); s.State == core.Done {
		parts, worrying := words.Evidence(s.Evidence)
		m.evidence, m.worrying = words.Join(parts...), worrying
	}
	if reflect.DeepEqual(m, v.shown) {
		return
	}
	v.shown = m
	heading := kit.Row(8, kit.NewPuffin(kit.PoseFor(m.state), puffinSize).Image, kit.Chip(palette, m.chip),
		kit.NewText(m.place, kit.Title, palette.Text).AtMost(220), kit.Grow(kit.NewText(m.title, kit.Body, palette.Dim)))
	if m.mode != "" {
		heading.Add(kit.Tag(palette, m.mode))
	}
	if m.demo {
		heading.Add(demoTag())
	}
	v.column.Objects = []fyne.CanvasObject{heading, kit.Row(8, kit.Pad(0, 4, kit.NewIcon(kit.ShapeOf(m.state), palette.Of(m.state))),
		kit.NewText(m.status, kit.Body, palette.Text), kit.Grow(kit.NewText(m.detail, kit.Body, palette.Dim)), fillView(m.usage))}
	if ink := palette.Dim; m.evidence != "" {
		if m.worrying {
			ink = palette.Amber
		}
		v.column.Add(kit.Pad(0, 4, kit.NewText(m.evidence, kit.Detail, ink)))
	}
	left := func() float32 { return room - v.content.MinSize().Height - leadGap }
	if rows := min(int(left()/planRowSize)-1, planRows, len(m.plan)); rows > 0 {
		v.column.Add(planView(m.plan, rows))
	}
	if rows := min(int((left()-2*diffview.Margin)/diffview.RowHeight)-1, diffRows); rows > 0 && m.edit != nil {
		lines := listing.OfDiff(m.edit.Diff)
		heading := listing.Line{Text: plain.Line(filepath.Base(m.edit.Path)), Kind: listing.Heading}
		v.column.Add(diffview.New(palette, slices.Insert(lines[:min(rows, len(lines))], 0, heading), leadWidth, rows+1))
	}
	v.column.Refresh()
}

func fillView(usage core.Usage) fyne.CanvasObject {
	text := translations.T("limit.unknown")
	if share, known := usage.Fill(); known {
		text = words.Percent(100 * share)
	}
	return kit.Row(4, kit.NewIcon(meter.Ring(palette, usage)), kit.NewText(text, kit.Detail, palette.Dim).Whole())
}

// planView shows the items around the one in progress.
func planView(plan []core.PlanItem, rows int) fyne.CanvasObject {
	current := slices.IndexFunc(plan, func(item core.PlanItem) bool { return item.Status != core.PlanCompleted })
	first := max(min(current-1, len(plan)-rows), 0)
	if rows == 1 {
		first = max(current, 0)
	}
	column := kit.Column(4, kit.Pad(0, 4, kit.NewText(words.PlanProgress(plan), kit.Caption, palette.Dim)))
	for _, item := range plan[first : first+rows] {
		shape, mark, ink := kit.Ring, palette.Faint, palette.Dim
		switch item.Status {
		case core.PlanCompleted:
			shape, mark = kit.Tick, palette.Green
		case core.PlanActive:
			shape, mark, ink = kit.Right, palette.Blue, palette.Text
		default:
		}
		column.Add(kit.Row(8, kit.Pad(0, 4, kit.NewIcon(shape, mark)), kit.NewText(plain.Line(item.Text), kit.Body, ink)))
	}
	return column
}
