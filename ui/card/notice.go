package card

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/words"
)

// NewNotice shows a rule that has appeared or is offered, with the two things that can be done about it.
func NewNotice(host Host, notice core.Notice) fyne.CanvasObject {
	p, id := host.Palette, notice.Rule.ID()
	failure := kit.NewText("", kit.Detail, p.Coral)
	button := func(label string, weight kit.Weight, action core.Action) fyne.CanvasObject {
		b := kit.NewButton(p, label, weight, func() {
			host.Send(action, func(err error) {
				if err != nil {
					failure.Set(words.Problem(err), p.Coral)
				}
			})
		})
		b.Enable(false)
		host.After(SettleTime, func() { b.Enable(true) })
		return b.Tile
	}
	title, ink := translations.T("notice.rule-appeared"), p.Amber
	buttons := kit.Row(8, kit.Grow(failure))
	if notice.Kind == core.RuleOffered {
		title, ink = translations.T("notice.rule-offered"), p.Text
		buttons.Add(button(translations.T("notice.decline"), kit.Quiet, core.DismissNotice{Notice: id}))
		buttons.Add(button(translations.T("card.alwaysAllow"), kit.Ordinary, core.ChangeRules{Add: []core.Rule{notice.Rule}}))
	} else {
		// Removing stands where Allow does on a request, since a stray click is safe there.
		buttons.Add(button(translations.T("notice.keep"), kit.Ordinary, core.DismissNotice{Notice: id}))
		buttons.Add(button(translations.T("notice.remove"), kit.Ordinary, core.ChangeRules{Remove: []string{id}}))
	}
	return kit.Column(12, kit.Row(8, kit.NewIcon(kit.Diamond, ink), kit.Grow(kit.NewText(title, kit.Strong, ink))),
		rulesView(p, []core.Rule{notice.Rule}, host.Width), buttons)
}
