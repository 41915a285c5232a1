package phone

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// settings lists the workstations.
type settings struct {
	content fyne.CanvasObject
	list    *fyne.Container
	env     widgets.Env
	palette *theme.Palette
	dialogs *widgets.Dialogs
	shown   []core.Machine
}

func newSettings(env widgets.Env, p *theme.Palette, dialogs *widgets.Dialogs, pair func()) *settings {
	s := &settings{list: widgets.Column(8), env: env, palette: p, dialogs: dialogs}
	s.content = container.NewVScroll(
		widgets.Pad(
			8,
			margin,
			widgets.Column(12, widgets.NewText(translations.T("phone.workstations"), widgets.Caption, p.Dim), s.list,
				widgets.NewButton(p, translations.T("phone.pairAnother"), widgets.Ordinary, pair).Tile, newAlertSettings(env, p, dialogs),
				widgets.Paragraph(translations.T("phone.about", "Version", core.Version), widget.LowImportance)),
		),
	)
	return s
}

func (s *settings) draw(machines []core.Machine) {
	if slices.Equal(machines, s.shown) {
		return
	}
	p := s.palette
	s.shown = machines
	var rows []fyne.CanvasObject
	for _, m := range machines {
		leave := widgets.NewButton(p, translations.T("phone.leave"), widgets.Quiet, func() {
			s.dialogs.Open(
				present.Join(m.Name),
				widgets.Paragraph(translations.T("phone.leaveHelp"), widget.MediumImportance),
				nil,
				widgets.NewButton(
					p,
					translations.T("devices.leave"),
					widgets.Primary,
					func() { s.env.Send(core.Leave{Machine: m.Name}, s.dialogs.Finish(present.Problem)) },
				).Tile,
			)
		})
		rows = append(
			rows,
			widgets.Panel(
				p.Panel,
				12,
				widgets.Pad(
					8,
					12,
					widgets.LinkRow(
						p,
						present.Join(m.Name),
						present.Join(present.Link(m.Link, s.env.Now()), m.Address),
						present.LinkError(m.Link),
						m.State,
						leave.Tile,
					),
				),
			),
		)
	}
	widgets.Fill(s.list, rows...)
	s.content.Refresh()
}
