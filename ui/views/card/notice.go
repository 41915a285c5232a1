package card

import (
	"image/color"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

// NewNotice shows a rule that has appeared or is offered, with the two things that can be done about it.
func NewNotice(host Host, notice core.Notice) fyne.CanvasObject {
	p := host.Palette
	id := notice.Rule.ID()
	failure := widgets.NewText("", widgets.Detail, p.Coral)
	button := func(label string, weight widgets.Weight, action core.Action) fyne.CanvasObject {
		b := widgets.NewButton(p, label, weight, func() {
			host.Send(action, func(err error) {
				if err != nil {
					failure.Set(present.Problem(err), p.Coral)
				}
			})
		})
		b.Enable(false)
		host.After(SettleTime, func() { b.Enable(true) })
		return b.Tile
	}
	title := translations.T("notice.rule-appeared")
	ink := p.Amber
	buttons := widgets.Row(8, widgets.Grow(failure))
	if notice.Kind == core.RuleOffered {
		title = translations.T("notice.rule-offered")
		ink = p.Text
		buttons.Add(button(translations.T("notice.decline"), widgets.Quiet, core.DismissNotice{Notice: id}))
		save := core.ChangeRules{Add: []core.Rule{notice.Rule}}
		buttons.Add(button(translations.T("card.alwaysAllow"), widgets.Ordinary, save))
	} else {
		// Removing stands where Allow does on a request, since a stray click is safe there.
		buttons.Add(button(translations.T("notice.keep"), widgets.Ordinary, core.DismissNotice{Notice: id}))
		buttons.Add(button(translations.T("notice.remove"), widgets.Ordinary, core.ChangeRules{Remove: []string{id}}))
	}
	return widgets.Column(12, heading(title, ink), rulesView(p, []core.Rule{notice.Rule}, host.Width), buttons)
}

func heading(title string, ink color.NRGBA) fyne.CanvasObject {
	text := widgets.NewText(title, widgets.Strong, ink)
	return widgets.Row(8, widgets.NewIcon(widgets.Diamond, ink), widgets.Grow(text))
}
