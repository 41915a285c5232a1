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
	"skerry/ui/widgets"
)

const (
	puffinSize = 22
	// moodTime is how long the puffin's pose shows a result, before the puffin sleeps.
	moodTime = time.Minute
)

var (
	restingSize = fyne.NewSize(44, 32)
	glanceSize  = fyne.NewSize(340, 36)
)

func demoTag() *fyne.Container { return widgets.Tag(palette, translations.T("demo.tag")) }

// resting is the puffin alone.
type resting struct {
	content, demo *fyne.Container
	puffin        *widgets.Puffin
}

func newResting() *resting {
	r := &resting{puffin: widgets.NewPuffin(assets.Asleep, puffinSize), demo: demoTag()}
	r.content = container.NewCenter(widgets.Row(8, r.puffin.Image, r.demo))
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
	return r.content, restingSize.AddWidthHeight(r.content.MinSize().Width-puffinSize, 0)
}

// glance is one session on one line.
type glance struct {
	content, row, demo      *fyne.Container
	puffin                  *widgets.Puffin
	project, status, others *widgets.Text
	frame                   int // of the spinner
	mark                    *widgets.Icon
}

func newGlance() *glance {
	g := &glance{
		puffin:  widgets.NewPuffin(assets.Watching, puffinSize),
		demo:    demoTag(),
		project: widgets.NewText("", widgets.Strong, palette.Text).AtMost(110),
		status:  widgets.NewText("", widgets.Body, palette.Dim),
		others:  widgets.NewText("", widgets.Caption, palette.Dim).Whole(),
		mark:    widgets.NewIcon(widgets.Tick, palette.Green),
	}
	g.row = widgets.Row(8, g.puffin.Image, g.demo, g.project, widgets.Grow(g.status), g.others, g.mark)
	g.content = widgets.Pad(0, 12, g.row)
	return g
}

func (g *glance) draw(
	snapshot *core.Snapshot,
	s *core.Session,
	note bool,
	others int,
	now time.Time,
) (fyne.CanvasObject, fyne.Size) {
	status, ink := glanceStatus(snapshot, s, note, now)
	mark := widgets.ShapeOf(s.DisplayState())
	if s.State == core.Working && !present.Quiet(s, now) {
		mark = widgets.Spinner(g.frame)
	}
	g.puffin.Set(widgets.PoseFor(s.DisplayState()))
	g.project.Set(present.Project(s), palette.Text)
	g.status.Set(status, ink)
	g.others.Set(translations.T("island.others", "N", others), palette.Dim)
	g.mark.Set(mark, palette.Of(s.DisplayState()))
	widgets.ShowIf(snapshot.Demo, g.demo)
	widgets.ShowIf(others > 0, g.others)
	widgets.Arrange(g.row)
	return g.content, glanceSize
}

// glanceStatus gives the text after the project's name, and its colour. With note, that is the session's latest note.
func glanceStatus(snapshot *core.Snapshot, s *core.Session, note bool, now time.Time) (string, color.NRGBA) {
	if note && s.Note().ID != "" {
		return present.Note(s.Note()), palette.Text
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
