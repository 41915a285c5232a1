package settings

import (
	"image/color"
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
			var cell fyne.CanvasObject = widgets.NewText(row[i], widgets.Detail, map[bool]color.NRGBA{true: p.Dim, false: p.Text}[n == 0]).Whole()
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
	return panel(
		p,
		widgets.NewText(translations.T("support.title"), widgets.Title, p.Text),
		container.NewHScroll(table),
		widgets.Paragraph(translations.T("support.help"), widget.LowImportance),
	)
}

// approvalsSwitch is for an agent whose approvals are an option. It says what that option means there.
func approvalsSwitch(p *theme.Palette, agent core.AgentStatus, on bool, changed func(bool)) fyne.CanvasObject {
	return widgets.Column(
		0,
		widgets.Pad(0, -6, widgets.Row(0, widgets.NewSwitch(p, translations.T("approvals.switch"), on, changed))),
		widgets.Paragraph(
			translations.T("approvals."+string(agent.Support.Approvals), "Agent", agent.Label),
			widget.LowImportance,
		),
	)
}

func setApprovals(agent string, on bool) core.Action {
	return core.SetSetting{Key: "approvals." + agent, Value: strconv.FormatBool(on)}
}
