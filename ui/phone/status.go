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
	shown   []core.Machine
}

func newStatusBar(env widgets.Env, p *theme.Palette) *statusBar {
	return &statusBar{content: widgets.Column(0), env: env, palette: p}
}

func (b *statusBar) draw(machines []core.Machine) {
	if slices.Equal(machines, b.shown) {
		return
	}
	p := b.palette
	b.shown = machines
	var brief []string // a routine reconnection must not move the page under a finger
	state := core.LinkUp
	var rows []fyne.CanvasObject
	for _, m := range machines {
		if m.State == core.LinkUp || m.State == core.LinkConnecting {
			brief = append(brief, m.Name, present.Link(m.Link, b.env.Now()))
			if m.State != core.LinkUp {
				state = m.State
			}
			continue
		}
		shape, ink := widgets.MarkOf(p, m.State)
		hint := translations.T("phone.old")
		if m.State == core.LinkRefused {
			hint = present.LinkError(m.Link)
		}
		tile := widgets.NewTile(p, widgets.Pad(0, margin, widgets.Row(
			8,
			widgets.NewIcon(shape, ink),
			widgets.Grow(
				widgets.Column(
					2,
					widgets.NewText(present.Join(m.Name, present.Link(m.Link, b.env.Now())), widgets.Strong, p.Text),
					widgets.NewText(hint, widgets.Detail, p.Dim),
				),
			),
		)),
			func() { b.env.Send(core.Reconnect{}, nil) })
		tile.Name, rows = translations.T(
			"phone.retry",
		), append(
			rows,
			widgets.Panel(theme.Mix(p.Background, ink, 0.14), 0, tile),
		)
	}
	if len(brief) > 0 {
		rows = append(
			rows,
			widgets.Pad(
				6,
				margin,
				widgets.Row(
					4,
					widgets.NewIcon(widgets.MarkOf(p, state)),
					widgets.Grow(widgets.NewText(present.Join(brief...), widgets.Detail, p.Dim)),
				),
			),
		)
	}
	widgets.Fill(b.content, rows...)
}
