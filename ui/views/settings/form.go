package settings

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// A form is a column of settings. It sends each change to the core, and shows it once a snapshot has it.
type form struct {
	content *fyne.Container
	env     widgets.Env
	palette *theme.Palette
	dialogs *widgets.Dialogs
	draws   []func(*core.Snapshot)
}

func newForm(env widgets.Env, p *theme.Palette, dialogs *widgets.Dialogs) *form {
	return &form{content: widgets.Column(12), env: env, palette: p, dialogs: dialogs}
}

func (f *form) draw(snapshot *core.Snapshot) {
	for _, draw := range f.draws {
		draw(snapshot)
	}
}

func (f *form) send(action core.Action) {
	f.env.Send(action, func(err error) {
		if err != nil {
			f.dialogs.Fail(present.Problem(err))
		}
	})
}

// add makes a panel of the texts under a key, with a control beside its title or, where that does not fit, below.
func (f *form) add(key string, control fyne.CanvasObject) {
	f.content.Add(panel(f.palette,
		widgets.Labelled(widgets.NewText(translations.T(key), widgets.Strong, f.palette.Text), control),
		widgets.Paragraph(translations.T(key+".help"), widget.LowImportance),
	))
}

func (f *form) choice(key string, value func(*core.Settings) any, options ...widgets.Choice) {
	choices := widgets.NewChoices(f.palette, options, func(value string) {
		f.send(core.SetSetting{Key: key, Value: value})
	})
	f.add("setting."+key, choices.Container)
	f.draws = append(f.draws, func(s *core.Snapshot) { choices.Set(fmt.Sprint(value(&s.Settings))) })
}

func (f *form) onOff(key string, value func(*core.Settings) any) {
	f.choice(key, value, onOffChoices()...)
}

func onOffChoices() []widgets.Choice {
	return []widgets.Choice{
		{Value: "true", Label: translations.T("option.on")},
		{Value: "false", Label: translations.T("option.off")},
	}
}

func (f *form) text(key, hint string, value func(*core.Settings) string) {
	field := widgets.NewField(hint)
	shown := ""
	field.OnSubmitted = func(text string) { f.send(core.SetSetting{Key: key, Value: strings.TrimSpace(text)}) }
	save := widgets.NewButton(f.palette, translations.T("dialog.save"), widgets.Ordinary, func() {
		field.OnSubmitted(field.Text)
	})
	f.content.Add(panel(f.palette,
		widgets.NewText(translations.T("setting."+key), widgets.Strong, f.palette.Text),
		widgets.Row(8, widgets.Grow(field), save.Tile),
		widgets.Paragraph(translations.T("setting."+key+".help"), widget.LowImportance),
	))
	f.draws = append(f.draws, func(s *core.Snapshot) {
		if now := value(&s.Settings); now != shown {
			shown = now
			field.SetText(now)
		}
	})
}

func named(values ...string) (options []widgets.Choice) {
	for _, value := range values {
		options = append(options, widgets.Choice{Value: value, Label: translations.T("option." + value)})
	}
	return options
}

func seconds(counts ...int) (options []widgets.Choice) {
	for _, n := range counts {
		label := translations.T("time.seconds", "N", n)
		if n > 60 {
			label = translations.T("time.minutes", "N", n/60)
		}
		options = append(options, widgets.Choice{Value: fmt.Sprint(n), Label: label})
	}
	return options
}

// showFailure puts an error in a place kept for it, or empties the place.
func showFailure(place *fyne.Container, err error) {
	widgets.ShowIf(err != nil, place)
	if err != nil {
		widgets.Fill(place, widgets.Paragraph(present.Problem(err), widget.DangerImportance))
	}
}
