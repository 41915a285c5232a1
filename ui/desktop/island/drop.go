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

// dropView asks which session the dropped files are for.
type dropView struct {
	content *fyne.Container
	expiry  widgets.Alarm
}

// Offer opens the list of sessions for files that were dropped on the island.
func (i *Island) Offer(files sendfiles.Attachment) {
	failure := widgets.Column(0)
	failure.Hide()
	var content *fyne.Container
	sent := func(err error) {
		switch {
		case err != nil:
			text := widgets.Prose(present.Problem(err), widgets.Body, palette.Coral, previewWidth-4*previewMargin)
			failure.Show()
			widgets.Fill(failure, widgets.Pad(0, 8, text))
			i.draw()
		case i.drop.content == content: // no later drop has taken its place
			i.closeDrop()
		}
	}
	list, _ := sendfiles.Chooser(i.env, palette, i.snapshot, i.lead, func(session string) {
		files.Send(i.env, session, sent)
	})
	title := widgets.NewText(translations.T("gift.choose", "Name", files.Name()), widgets.Title, palette.Text)
	cancel := widgets.NewButton(palette, translations.T("agents.cancel"), widgets.Quiet, i.closeDrop)
	icon := widgets.Pad(0, 8, widgets.NewIcon(widgets.Page, palette.Dim))
	heading := widgets.Row(8, icon, widgets.Grow(title), cancel.Tile)
	content = widgets.Pad(previewMargin, previewMargin, widgets.Column(4, heading, list, failure))
	i.drop.content = content
	i.drop.expiry.Set(i.env, OfferedTime, i.closeDrop)
	i.draw()
}

func (i *Island) closeDrop() {
	i.drop.expiry.Stop()
	i.drop.content = nil
	i.draw()
}
