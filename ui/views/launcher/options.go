package launcher

import (
	"strings"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// options edits one agent's choices. All are in plain sight, since they are remembered.
type options struct {
	content, modes, switches, modelRoom *fyne.Container
	model, arguments                    *widgets.Field
	palette                             *theme.Palette
	chosen                              *core.LaunchChoices
	worktree                            bool
	width                               float32
}

func newOptions(p *theme.Palette, width float32) *options {
	o := &options{
		palette:   p,
		width:     width,
		modes:     widgets.Stack(),
		switches:  widgets.Stack(),
		chosen:    &core.LaunchChoices{},
		model:     widgets.NewField(translations.T("launch.model")),
		arguments: widgets.NewField(translations.T("launch.arguments")),
	}
	o.modelRoom = widgets.Grow(o.model)
	o.model.OnChanged = func(text string) { o.chosen.Model = strings.TrimSpace(text) }
	o.arguments.OnChanged = func(text string) { o.chosen.Arguments = text }
	o.content = widgets.Column(8,
		widgets.AtLeast(0, 28, o.modes),
		widgets.Row(8, o.modelRoom, widgets.Grow(o.arguments)),
		o.switches,
	)
	return o
}

func (o *options) show(offer *core.LaunchOption) {
	p := o.palette
	o.chosen = &offer.Choices
	o.model.SetText(offer.Choices.Model)
	o.arguments.SetText(offer.Choices.Arguments)
	widgets.ShowIf(offer.Model, o.modelRoom)
	choices := []widgets.Choice{{Label: translations.T("launch.ownMode")}}
	for _, mode := range offer.Modes {
		choices = append(choices, widgets.Choice{Value: mode, Label: present.Mode(mode)})
	}
	var modes *widgets.Choices
	modes = widgets.NewChoices(p, choices, func(mode string) {
		o.chosen.Mode = mode
		modes.Set(mode)
	})
	modes.Set(o.chosen.Mode)
	widgets.Fill(o.modes)
	if len(offer.Modes) > 0 {
		widgets.Fill(o.modes, widgets.Wrap(o.width, 4, modes.Objects...))
	}

	switches := []fyne.CanvasObject{
		widgets.NewSwitch(p, translations.T("launch.worktree"), o.worktree, func(on bool) { o.worktree = on }),
	}
	if offer.Structured {
		raw := widgets.NewSwitch(p, translations.T("launch.raw"), o.chosen.Raw, func(on bool) { o.chosen.Raw = on })
		switches = append(switches, raw)
	}
	if offer.NoRemote != nil {
		switches = append(switches, widgets.NewText(present.Problem(offer.NoRemote), widgets.Detail, p.Dim))
	} else if offer.Remote {
		remote := widgets.NewSwitch(p, translations.T("launch.remote"), !o.chosen.NoRemote, func(on bool) {
			o.chosen.NoRemote = !on
		})
		switches = append(switches, remote)
	}
	widgets.Fill(o.switches, widgets.Wrap(o.width, 8, switches...))
	o.content.Refresh()
}
