package launcher

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present/steering"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const modeWidth = 190

// A Picker chooses the model and the permission mode of a session that is about to start.
type Picker struct {
	Content *fyne.Container

	palette                    *theme.Palette
	canvas                     fyne.Canvas
	resized                    func()
	model                      *widgets.Field
	models                     widgets.Button
	mode                       *widgets.Tile
	modeName                   *widgets.Text
	modelPart, modePart, alert *fyne.Container

	offer  core.LaunchOption
	chosen *core.LaunchChoices
}

// NewPicker makes a picker of this width, which calls resized when its height may have changed.
func NewPicker(p *theme.Palette, canvas fyne.Canvas, width float32, resized func()) *Picker {
	k := &Picker{
		palette:  p,
		canvas:   canvas,
		resized:  resized,
		model:    widgets.NewField(translations.T("launch.ownMode")),
		modeName: widgets.NewText("", widgets.Body, p.Text),
		chosen:   &core.LaunchChoices{},
	}
	k.model.OnChanged = func(text string) { k.chosen.Model = strings.TrimSpace(text) }
	k.model.OnKey = k.modelKey
	k.models = widgets.NewIconButton(p, translations.T("launch.models"), widgets.Down, widgets.Ordinary, k.listModels)
	face := widgets.Pad(0, 10, widgets.Row(8, widgets.Grow(k.modeName), widgets.NewIcon(widgets.Down, p.Text)))
	k.mode = widgets.NewTile(p, widgets.AtLeast(modeWidth, widgets.ButtonHeight, face), k.listModes)
	k.mode.Name = translations.T("launch.mode")
	label := func(key string) *widgets.Text {
		return widgets.NewText(translations.T(key), widgets.Body, p.Dim).Whole()
	}
	model := widgets.Row(4, widgets.Grow(k.model), k.models.Tile)
	k.modelPart = widgets.Row(8, label("launch.model"), widgets.Grow(model))
	k.modePart = widgets.Row(8, label("launch.mode"), widgets.Grow(k.mode))
	warning := widgets.Prose(translations.T("switch.neverAsksHelp"), widgets.Detail, p.Coral, width-24)
	k.alert = widgets.Row(6, widgets.NewIcon(widgets.Triangle, p.Coral), widgets.Grow(warning))
	k.Content = widgets.Column(6, widgets.Row(16, widgets.Grow(k.modelPart), k.modePart), k.alert)
	if theme.Touch {
		k.Content = widgets.Column(8, k.modelPart, k.modePart, k.alert)
	}
	k.draw()
	return k
}

// Show offers an agent's models and modes. What the user picks is written to chosen.
func (k *Picker) Show(offer core.LaunchOption, chosen *core.LaunchChoices) {
	k.offer = offer
	k.chosen = chosen
	if chosen.Model != "" && !slices.Contains(offer.Models, chosen.Model) {
		k.offer.Models = append(slices.Clone(offer.Models), chosen.Model)
	}
	k.model.SetText(chosen.Model)
	k.draw()
	k.resized()
}

func (k *Picker) draw() {
	p := k.palette
	mode := steering.ModeOption(k.chosen.Mode)
	if mode.Risky {
		k.modeName.Set(mode.Label, p.Coral)
		k.mode.SetTones(theme.Mix(p.Background, p.Coral, 0.14), theme.Mix(p.Background, p.Coral, 0.22))
	} else {
		k.modeName.Set(mode.Label, p.Text)
		k.mode.SetTones(p.Raised, p.Hover)
	}
	widgets.ShowIf(k.offer.Model, k.modelPart)
	widgets.ShowIf(len(k.offer.Models) > 0, k.models.Tile)
	widgets.ShowIf(len(k.offer.Modes) > 0, k.modePart)
	widgets.ShowIf(mode.Risky, k.alert)
	k.Content.Refresh()
}

func (k *Picker) modelKey(key fyne.KeyName) (taken bool) {
	if key != fyne.KeyDown || len(k.offer.Models) == 0 {
		return false
	}
	k.listModels()
	return true
}

func (k *Picker) listModels() {
	options := steering.Models(append([]string{""}, k.offer.Models...), k.chosen.Model)
	commands := Commands(options, func(option steering.Option) { k.model.SetText(option.Value) })
	widgets.ShowMenu(k.palette, k.canvas, widgets.AreaOf(k.model), commands)
}

func (k *Picker) listModes() {
	options := steering.Modes(append([]string{""}, k.offer.Modes...), k.chosen.Mode)
	commands := Commands(options, func(option steering.Option) {
		k.chosen.Mode = option.Value
		k.draw()
		k.resized()
	})
	widgets.ShowMenu(k.palette, k.canvas, widgets.AreaOf(k.mode), commands)
}

// Commands gives a menu of models or modes. A risky option is set apart from the others.
func Commands(options []steering.Option, pick func(steering.Option)) (commands []widgets.Command) {
	for _, option := range options {
		if option.Risky {
			commands = append(commands, widgets.Command{})
		}
		command := widgets.Command{Label: option.Label, Checked: option.Current, Risky: option.Risky}
		command.Run = func() { pick(option) }
		commands = append(commands, command)
	}
	return commands
}
