package card

import (
	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

// offer has buttons that take no click which was meant for what stood there before.
func offer(host Host, title, text string, buttons ...widgets.Button) fyne.CanvasObject {
	p := host.Palette
	row := widgets.Row(8, widgets.Space())
	for _, button := range buttons {
		button.Enable(false)
		host.After(SettleTime, func() { button.Enable(true) })
		row.Add(button.Tile)
	}
	return widgets.Column(12, heading(title, p.Text), widgets.Prose(text, widgets.Body, p.Dim, host.Width), row)
}

// NewMeeting asks whether agents may share context. No stands where Allow does on a request, since a stray click is
// safe there.
func NewMeeting(host Host, meeting core.SharedCheckout) fyne.CanvasObject {
	answer := func(key string, share bool) widgets.Button {
		send := func() { host.Send(core.SetSharing(share), nil) }
		return widgets.NewButton(host.Palette, translations.T(key), widgets.Ordinary, send)
	}
	title := translations.T("setting.share_context")
	return offer(host, title, present.SharedCheckout(meeting), answer("share.yes", true), answer("share.no", false))
}

// NewLimitHit offers to hand off a session that its plan has stopped.
func NewLimitHit(host Host, session *core.Session, decline, handOff func()) fyne.CanvasObject {
	title := present.Join(translations.T("handoff.limitTitle", "Agent", session.Label))
	text := present.Join(present.Project(session), session.Title, present.Result(session))
	skip := widgets.NewButton(host.Palette, translations.T("wizard.skip"), widgets.Quiet, decline)
	accept := widgets.NewButton(host.Palette, translations.T("handoff.button"), widgets.Primary, handOff)
	return offer(host, title, text, skip, accept)
}
