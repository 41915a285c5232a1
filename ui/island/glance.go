package island

import (
	"cmp"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/plain"
	"skerry/ui/words"
)

const (
	puffinSize = 22
	// The puffin dwells on a result this long, and then sleeps.
	moodTime = time.Minute
)

var (
	restingSize = fyne.NewSize(44, 32)
	glanceSize  = fyne.NewSize(340, 36)
)

func demoTag() *fyne.Container { return kit.Tag(palette, translations.T("demo.tag")) }

// resting is the puffin alone.
type resting struct {
	content, demo *fyne.Container
	puffin        *kit.Puffin
}

func newResting() *resting {
	r := &resting{puffin: kit.NewPuffin(assets.Asleep, puffinSize), demo: demoTag()}
	r.content = container.NewCenter(kit.Row(8, r.puffin.Image, r.demo))
	return r
}

func (r *resting) draw(snapshot *core.Snapshot, lead *core.Session, now time.Time) (fyne.CanvasObject, fyne.Size) {
	pose := assets.Asleep
	if slices.ContainsFunc(snapshot.Problems, func(p core.Problem) bool { return !p.Past }) {
		pose = assets.Worried
	} else if lead != nil && now.Sub(lead.ChangedAt) < moodTime {
		pose = kit.PoseFor(words.Urgency(lead))
	}
	r.puffin.Set(pose)
	kit.ShowIf(snapshot.Demo, r.demo)
	return r.content, restingSize.AddWidthHeight(r.content.MinSize().Width-puffinSize, 0)
}

// glance is one session on one line.
type glance struct {
	content, row, demo      *fyne.Container
	puffin                  *kit.Puffin
	project, status, others *kit.Text
	frame                   int // of the spinner
	mark                    *kit.Icon
}

func newGlance() *glance {
	g := &glance{
		puffin: kit.NewPuffin(assets.Watching, puffinSize), demo: demoTag(),
		project: kit.NewText("", kit.Strong, palette.Text).AtMost(110), status: kit.NewText("", kit.Body, palette.Dim),
		others: kit.NewText("", kit.Caption, palette.Dim).Whole(),
		mark:   kit.NewIcon(kit.Tick, palette.Green),
	}
	g.row = kit.Row(8, g.puffin.Image, g.demo, g.project, kit.Grow(g.status), g.others, g.mark)
	g.content = kit.Pad(0, 12, g.row)
	return g
}

func (g *glance) draw(snapshot *core.Snapshot, s *core.Session, note bool, others int, now time.Time) (fyne.CanvasObject, fyne.Size) {
	status := words.Status(snapshot, s, now)
	ink := palette.Wording(s.Outlook())
	if note && s.Note().ID != "" {
		status, ink = words.Note(s.Note()), palette.Text
	} else if s.State == core.Done {
		status = plain.Line(cmp.Or(s.Result, status))
		parts, worrying := words.Evidence(s.Evidence)
		if s.Outlook() == core.DoneFailing {
			status = words.Join(words.Sentence(parts[len(parts)-1]), status)
		} else if worrying {
			status, ink = words.Join(words.Sentence(parts[1]), status), palette.Amber
		}
	}
	mark := kit.ShapeOf(s.Outlook())
	if s.State == core.Working && !words.Quiet(s, now) {
		mark = kit.Spinner(g.frame)
	}
	g.puffin.Set(kit.PoseFor(s.Outlook()))
	g.project.Set(words.Project(s), palette.Text)
	g.status.Set(status, ink)
	g.others.Set(translations.T("island.others", "N", others), palette.Dim)
	g.mark.Set(mark, palette.Of(s.Outlook()))
	kit.ShowIf(snapshot.Demo, g.demo)
	kit.ShowIf(others > 0, g.others)
	kit.Arrange(g.row)
	return g.content, glanceSize
}
