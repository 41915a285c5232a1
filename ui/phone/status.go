package phone

import (
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// statusBar says on every page whether what is shown is live.
type statusBar struct {
	content *fyne.Container
	env     widgets.Env
	palette *theme.Palette
	pair    func()
	shown   []core.Machine
}

func newStatusBar(env widgets.Env, p *theme.Palette, pair func()) *statusBar {
	return &statusBar{content: widgets.Column(0), env: env, palette: p, pair: pair}
}

// draw gives each machine that is out of reach a banner. The others share one line, even while they connect, since a
// routine reconnection must not move the page under a finger.
func (b *statusBar) draw(machines []core.Machine) {
	if slices.Equal(machines, b.shown) {
		return
	}
	b.shown = machines
	var rows []fyne.CanvasObject
	var summary []string
	state := core.LinkUp
	for _, m := range machines {
		if m.State != core.LinkUp && m.State != core.LinkConnecting {
			rows = append(rows, b.banner(m))
			continue
		}
		summary = append(summary, m.Name, present.Link(m.Link, b.env.Now()))
		if m.State == core.LinkConnecting {
			state = m.State
		}
	}
	if len(summary) > 0 {
		mark := widgets.NewIcon(widgets.MarkOf(b.palette, state))
		text := widgets.NewText(present.Join(summary...), widgets.Detail, b.palette.Dim)
		rows = append(rows, widgets.Pad(6, margin, widgets.Row(4, mark, widgets.Grow(text))))
	}
	widgets.Fill(b.content, rows...)
}

// banner says that a machine is out of reach. Pressing it tries again, or offers to pair again.
func (b *statusBar) banner(m core.Machine) fyne.CanvasObject {
	p := b.palette
	shape, ink := widgets.MarkOf(p, m.State)
	hint := translations.T("phone.old")
	name := translations.T("phone.retry")
	press := func() { b.env.Send(core.Reconnect{Woken: true}, nil) }
	if m.State == core.LinkRefused {
		hint = present.LinkError(m.Link)
		name = translations.T("phone.pairAgain")
		press = b.pair
	}
	text := widgets.Column(2,
		widgets.NewText(present.Join(m.Name, present.Link(m.Link, b.env.Now())), widgets.Strong, p.Text),
		widgets.NewText(hint, widgets.Detail, p.Dim),
	)
	row := widgets.Row(8, widgets.NewIcon(shape, ink), widgets.Grow(text))
	tile := widgets.NewTile(p, widgets.Pad(0, margin, row), press)
	tile.Name = name
	return widgets.Panel(theme.Mix(p.Background, ink, 0.14), 0, tile)
}
