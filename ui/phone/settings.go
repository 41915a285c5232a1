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

// settings is the page that lists the workstations and sets up alerts.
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
	column := widgets.Column(12,
		widgets.NewText(translations.T("phone.workstations"), widgets.Caption, p.Dim),
		s.list,
		widgets.NewButton(p, translations.T("phone.pairAnother"), widgets.Ordinary, pair).Tile,
		newAlertSettings(env, p, dialogs),
		widgets.Paragraph(translations.T("phone.about", "Version", core.Version), widget.LowImportance),
	)
	s.content = container.NewVScroll(widgets.Pad(8, margin, column))
	return s
}

func (s *settings) draw(machines []core.Machine) {
	if slices.Equal(machines, s.shown) {
		return
	}
	s.shown = machines
	var rows []fyne.CanvasObject
	for _, m := range machines {
		rows = append(rows, s.machineRow(m))
	}
	widgets.Fill(s.list, rows...)
	s.content.Refresh()
}

func (s *settings) machineRow(m core.Machine) fyne.CanvasObject {
	p := s.palette
	leave := widgets.NewButton(p, translations.T("phone.leave"), widgets.Quiet, func() { s.confirmLeave(m.Name) })
	about := present.Join(present.Link(m.Link, s.env.Now()), m.Address)
	row := widgets.LinkRow(p, present.SafeLine(m.Name), about, present.LinkError(m.Link), m.State, leave.Tile)
	alerts := widgets.NewText(present.Alerts(m), widgets.Detail, p.Dim)
	widgets.ShowIf(m.Alerts != "", alerts)
	return widgets.Panel(p.Panel, 12, widgets.Pad(8, 12, widgets.Column(4, row, alerts)))
}

func (s *settings) confirmLeave(machine string) {
	help := widgets.Paragraph(translations.T("phone.leaveHelp"), widget.MediumImportance)
	leave := widgets.NewButton(s.palette, translations.T("devices.leave"), widgets.Primary, func() {
		s.env.Send(core.Leave{Machine: machine}, s.dialogs.Finish(present.Problem))
	})
	s.dialogs.Open(present.SafeLine(machine), help, nil, leave.Tile)
}
