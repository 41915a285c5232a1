package island

import (
	"time"

	"fyne.io/fyne/v2"

	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/views/sendfiles"
	"skerry/ui/widgets"
)

// OfferedTime is how long a drop waits for the user to choose a session.
const OfferedTime = time.Minute

// dropView asks which session something that was dropped is for.
type dropView struct {
	content *fyne.Container
	expiry  widgets.Alarm
}

// Offer opens the list of sessions for something that was dropped on the island.
func (i *Island) Offer(g sendfiles.Gift) {
	failure := widgets.Column(0)
	failure.Hide()
	var content *fyne.Container
	list, _ := sendfiles.Chooser(i.env, palette, i.snapshot, i.lead, func(session string) {
		g.Send(i.env, session, func(err error) {
			if err == nil && i.drop.content == content {
				i.closeDrop()
			} else if err != nil {
				failure.Show()
				widgets.Fill(
					failure,
					widgets.Pad(0, 8, widgets.Prose(present.Problem(err), widgets.Body, palette.Coral, previewWidth-4*previewMargin)),
				)
				i.draw()
			}
		})
	})
	content = widgets.Pad(previewMargin, previewMargin, widgets.Column(
		4,
		widgets.Row(
			8,
			widgets.Pad(0, 8, widgets.NewIcon(widgets.Page, palette.Dim)),
			widgets.Grow(widgets.NewText(translations.T("gift.choose", "Name", g.Name()), widgets.Title, palette.Text)),
			widgets.NewButton(palette, translations.T("agents.cancel"), widgets.Quiet, i.closeDrop).Tile,
		),
		list,
		failure,
	))
	i.drop.content = content
	i.drop.expiry.Set(i.env, OfferedTime, i.closeDrop)
	i.draw()
}

func (i *Island) closeDrop() {
	i.drop.expiry.Stop()
	i.drop.content = nil
	i.draw()
}
