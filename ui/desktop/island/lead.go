package island

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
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
	column := widgets.Column(leadGap)
	return &leadView{column: column, content: widgets.Pad(previewMargin, previewMargin, column)}
}

func leadModelOf(snapshot *core.Snapshot, s *core.Session, room float32, now time.Time) leadModel {
	m := leadModel{
		chip:   present.SafeLine(s.Badge),
		place:  present.Place(s),
		title:  present.Title(s),
		mode:   present.Mode(s.Mode),
		status: present.Status(snapshot, s, now),
		detail: present.Note(s.Note()),
		state:  s.DisplayState(),
		demo:   snapshot.Demo,
		usage:  core.Usage{Context: s.Usage.Context, Window: s.Usage.Window},
		plan:   s.Plan,
		edit:   s.LatestEdit,
		room:   room,
	}
	if row := triage.RowOf(snapshot, s); row.Request != nil {
		m.state = row.State()
		m.detail = row.Detail(snapshot, now)
	}
	if m.detail == "" && (s.State == core.Waiting || s.State == core.Done) {
		m.detail = present.SafeLine(cmp.Or(s.Question, s.Result))
	}
	if s.State == core.Done {
		parts, worrying := present.Evidence(s.Evidence)
		m.evidence = present.Join(parts...)
		m.worrying = worrying
	}
	return m
}

// draw fits the session into a height of room. Where that is short, it leaves out the diff, and then the plan.
func (v *leadView) draw(snapshot *core.Snapshot, s *core.Session, room float32, now time.Time) {
	m := leadModelOf(snapshot, s, room, now)
	if reflect.DeepEqual(m, v.shown) {
		return
	}
	v.shown = m
	v.column.Objects = []fyne.CanvasObject{m.headingRow(), m.statusRow()}
	if m.evidence != "" {
		ink := palette.Dim
		if m.worrying {
			ink = palette.Amber
		}
		v.column.Add(widgets.Pad(0, 4, widgets.NewText(m.evidence, widgets.Detail, ink)))
	}
	// The plan and the diff each take one more row, for a heading.
	roomLeft := func() float32 { return room - v.content.MinSize().Height - leadGap }
	fitting := int(roomLeft()/planRowSize) - 1
	if rows := min(fitting, planRows, len(m.plan)); rows > 0 {
		v.column.Add(planView(m.plan, rows))
	}
	fitting = int((roomLeft()-2*textview.ListingMargin)/textview.ListingRowHeight) - 1
	if rows := min(fitting, diffRows); rows > 0 && m.edit != nil {
		v.column.Add(editView(m.edit, rows))
	}
	v.column.Refresh()
}

func (m *leadModel) headingRow() fyne.CanvasObject {
	row := widgets.Row(8,
		widgets.NewPuffin(widgets.PoseFor(m.state), puffinSize).Image,
		widgets.Chip(palette, m.chip),
		widgets.NewText(m.place, widgets.Title, palette.Text).AtMost(220),
		widgets.Grow(widgets.NewText(m.title, widgets.Body, palette.Dim)),
	)
	if m.mode != "" {
		row.Add(widgets.Tag(palette, m.mode))
	}
	if m.demo {
		row.Add(demoTag())
	}
	return row
}

func (m *leadModel) statusRow() fyne.CanvasObject {
	row := widgets.Row(8,
		widgets.Pad(0, 4, widgets.NewIcon(widgets.ShapeOf(m.state), palette.Of(m.state))),
		widgets.NewText(m.status, widgets.Body, palette.Text),
		widgets.Grow(widgets.NewText(m.detail, widgets.Body, palette.Dim)),
	)
	if share, known := m.usage.Fill(); known {
		ring := widgets.NewIcon(widgets.ContextRing(palette, m.usage))
		row.Add(widgets.Row(4, ring, widgets.NewText(present.Percent(100*share), widgets.Detail, palette.Dim).Whole()))
	}
	return row
}

// editView shows a file's name and the first lines of its diff.
func editView(edit *core.FileChange, rows int) fyne.CanvasObject {
	diff := present.DiffLines(edit.Diff)
	lines := []present.Line{{Text: present.SafeLine(filepath.Base(edit.Path)), Kind: present.HeadingLine}}
	lines = append(lines, diff[:min(rows, len(diff))]...)
	return textview.NewListing(palette, lines, leadWidth, rows+1)
}

// planView shows the items around the one in progress.
func planView(plan []core.PlanItem, rows int) fyne.CanvasObject {
	current := slices.IndexFunc(plan, func(item core.PlanItem) bool { return item.Status != core.PlanCompleted })
	first := max(min(current-1, len(plan)-rows), 0)
	if rows == 1 {
		first = max(current, 0)
	}
	progress := widgets.NewText(present.PlanProgress(plan), widgets.Caption, palette.Dim)
	column := widgets.Column(4, widgets.Pad(0, 4, progress))
	for _, item := range plan[first : first+rows] {
		shape := widgets.Ring
		mark := palette.Faint
		ink := palette.Dim
		switch item.Status {
		case core.PlanCompleted:
			shape = widgets.Tick
			mark = palette.Green
		case core.PlanActive:
			shape = widgets.Right
			mark = palette.Blue
			ink = palette.Text
		default:
		}
		icon := widgets.Pad(0, 4, widgets.NewIcon(shape, mark))
		column.Add(widgets.Row(8, icon, widgets.NewText(present.SafeLine(item.Text), widgets.Body, ink)))
	}
	return column
}
