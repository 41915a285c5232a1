package phone

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// The keys in the app's preferences.
const (
	topicKey   = "ntfy"
	detailsKey = "ntfyDetails"
)

func savedAlerts() core.Subscribe {
	saved := fyne.CurrentApp().Preferences()
	return core.Subscribe{Ntfy: saved.String(topicKey), Details: saved.Bool(detailsKey)}
}

// newAlertSettings makes the form for the ntfy topic, through which workstations reach the phone while the app is
// closed.
func newAlertSettings(env widgets.Env, p *theme.Palette, dialogs *widgets.Dialogs) fyne.CanvasObject {
	chosen := savedAlerts()
	topic := widgets.NewField(translations.T("phone.topic"))
	topic.SetText(chosen.Ntfy)
	showError := func(err error) {
		if err != nil {
			dialogs.Fail(present.Problem(err))
		}
	}
	save := func(then func()) {
		chosen.Ntfy = strings.TrimSpace(topic.Text)
		sent := chosen
		env.Send(sent, func(err error) {
			showError(err)
			if err == nil {
				fyne.CurrentApp().Preferences().SetString(topicKey, sent.Ntfy)
				fyne.CurrentApp().Preferences().SetBool(detailsKey, sent.Details)
				then()
			}
		})
	}
	details := widgets.NewSwitch(p, translations.T("phone.details"), chosen.Details, func(on bool) {
		chosen.Details = on
		save(func() {})
	})
	saveAndTest := widgets.NewButton(p, translations.T("phone.saveAndTest"), widgets.Ordinary, func() {
		save(func() {
			if chosen.Ntfy != "" {
				env.Send(core.TestAlert{}, showError)
			}
		})
	})
	return widgets.Column(8,
		widgets.NewText(translations.T("web.alerts"), widgets.Caption, p.Dim),
		widgets.Paragraph(translations.T("phone.ntfyHelp"), widget.LowImportance),
		topic,
		details,
		saveAndTest.Tile,
	)
}
