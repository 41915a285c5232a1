package settings

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const tableRow = 22

func supportPanel(p *theme.Palette, agents []core.AgentStatus) fyne.CanvasObject {
	rows := present.SupportTable(agents)
	table := widgets.Row(10)
	for i := range rows[0] {
		column := widgets.Column(0)
		for n, row := range rows {
			ink := p.Text
			if n == 0 {
				ink = p.Dim
			}
			var cell fyne.CanvasObject = widgets.NewText(row[i], widgets.Detail, ink).Whole()
			if row[i] == present.Tick {
				cell = widgets.NewIcon(widgets.Tick, p.Text)
			}
			if i > 0 {
				cell = container.NewCenter(cell)
			}
			column.Add(widgets.AtLeast(0, tableRow, cell))
		}
		table.Add(column)
	}
	return panel(p,
		widgets.NewText(translations.T("support.title"), widgets.Title, p.Text),
		container.NewHScroll(table),
		widgets.Paragraph(translations.T("support.help"), widget.LowImportance),
	)
}

// approvalsSwitch is for an agent whose approvals are an option. It says what that option means there.
func approvalsSwitch(p *theme.Palette, agent core.AgentStatus, on bool, changed func(bool)) fyne.CanvasObject {
	help := translations.T("approvals."+string(agent.Support.Approvals), "Agent", agent.Label)
	return widgets.Column(0,
		widgets.Pad(0, -6, widgets.Row(0, widgets.NewSwitch(p, translations.T("approvals.switch"), on, changed))),
		widgets.Paragraph(help, widget.LowImportance),
	)
}

func setApprovals(agent string, on bool) core.Action {
	return core.SetSetting{Key: "approvals." + agent, Value: strconv.FormatBool(on)}
}
