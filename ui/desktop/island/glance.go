package island

import (
	"cmp"
	"image/color"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
)

const (
	puffinSize = 22
	glanceGap  = 8
	// moodTime is how long the puffin's pose shows a result, before the puffin sleeps.
	moodTime = time.Minute
)

var (
	restingSize = fyne.NewSize(44, 32)
	glanceSize  = fyne.NewSize(340, 36)
)

func demoTag() *fyne.Container { return widgets.Tag(palette, translations.T("demo.tag")) }

// resting is the puffin, with the number of results that have not been read.
type resting struct {
	content, row, demo *fyne.Container
	puffin             *widgets.Puffin
	counts             *countsView
}

func newResting() *resting {
	r := &resting{puffin: widgets.NewPuffin(assets.Asleep, puffinSize), demo: demoTag(), counts: newCountsView(false)}
	r.row = widgets.Row(8, r.puffin.Image, r.demo, r.counts.content)
	r.content = container.NewCenter(r.row)
	return r
}

func (r *resting) draw(snapshot *core.Snapshot, lead *core.Session, now time.Time) (fyne.CanvasObject, fyne.Size) {
	pose := assets.Asleep
	if slices.ContainsFunc(snapshot.Problems, func(p core.Problem) bool { return !p.Past }) {
		pose = assets.Worried
	} else if lead != nil && now.Sub(lead.ChangedAt) < moodTime {
		pose = widgets.PoseFor(present.Urgency(lead))
	}
	r.puffin.Set(pose)
	widgets.ShowIf(snapshot.Demo, r.demo)
	widgets.ShowIf(r.counts.draw(snapshot.Sessions, widgets.Dot) > 0, r.counts.content)
	widgets.Arrange(r.row)
	return r.content, restingSize.AddWidthHeight(r.content.MinSize().Width-puffinSize, 0)
}

// glance is one session and the counts of all, on one line.
type glance struct {
	content, row, demo *fyne.Container
	puffin             *widgets.Puffin
	project, status    *widgets.Text
	counts             *countsView
	frame              int // of the spinner
	mark               *widgets.Icon
}

func newGlance() *glance {
	g := &glance{
		puffin:  widgets.NewPuffin(assets.Watching, puffinSize),
		demo:    demoTag(),
		project: widgets.NewText("", widgets.Strong, palette.Text).AtMost(96),
		status:  widgets.NewText("", widgets.Body, palette.Dim),
		counts:  newCountsView(false),
		mark:    widgets.NewIcon(widgets.Tick, palette.Green),
	}
	g.row = widgets.Row(glanceGap, g.puffin.Image, g.demo, g.project, widgets.Grow(g.status), g.counts.content, g.mark)
	g.content = widgets.Pad(0, 12, g.row)
	return g
}

func (g *glance) draw(
	snapshot *core.Snapshot,
	s *core.Session,
	note bool,
	now time.Time,
) (fyne.CanvasObject, fyne.Size) {
	status, ink := glanceStatus(snapshot, s, note, now)
	mark := widgets.ShapeOf(s.DisplayState())
	working := widgets.Dot
	if s.State == core.Working && !present.Quiet(s, now) {
		working = widgets.Spinner(g.frame)
		mark = working
	}
	g.puffin.Set(widgets.PoseFor(s.DisplayState()))
	g.project.Set(present.Project(s), palette.Text)
	g.status.Set(status, ink)
	// A session that is the only one to count needs no number.
	others := g.counts.draw(snapshot.Sessions, working)
	if present.Urgency(s) != core.Idle && s.Live() && !s.Archived {
		others--
	}
	widgets.ShowIf(others > 0, g.counts.content)
	widgets.ShowIf(others <= 0, g.mark)
	if g.mark.Visible() {
		g.mark.Set(mark, palette.Of(s.DisplayState()))
	}
	widgets.ShowIf(snapshot.Demo, g.demo)
	widgets.Arrange(g.row)
	if snapshot.Demo {
		return g.content, glanceSize.AddWidthHeight(g.demo.MinSize().Width+glanceGap, 0)
	}
	return g.content, glanceSize
}

// glanceStatus gives the text after the project's name, and its colour. With note, that is the session's latest note.
func glanceStatus(snapshot *core.Snapshot, s *core.Session, note bool, now time.Time) (string, color.NRGBA) {
	if note && s.Note().ID != "" {
		return present.Note(s.Note()), palette.Text
	}
	if row := triage.RowOf(snapshot, s); row.Request != nil {
		return row.Detail(snapshot, now), palette.Wording(row.State())
	}
	status := present.Status(snapshot, s, now)
	ink := palette.Wording(s.DisplayState())
	if s.State != core.Done {
		return status, ink
	}
	status = present.SafeLine(cmp.Or(s.Result, status))
	parts, worrying := present.Evidence(s.Evidence)
	switch {
	case s.DisplayState() == core.DoneFailing:
		tests := parts[len(parts)-1]
		return present.Join(present.Sentence(tests), status), ink
	case worrying:
		return present.Join(present.Sentence(parts[1]), status), palette.Amber
	}
	return status, ink
}
