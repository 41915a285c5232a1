package window

import (
	"errors"
	"net/url"
	"os"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/views/sendfiles"
	"skerry/ui/widgets"
)

const maxShownLink = 600

// report shows an error that has no better place. It does nothing with nil.
func (f *frame) report(err error) {
	if err != nil {
		f.dialogs.Fail(present.Problem(err))
	}
}

// tooLate says that the user's answer came after a request had been settled in another way.
func (f *frame) tooLate() { f.dialogs.Fail(translations.T("web.tooLate")) }

// ask is a dialog with one field.
func (f *frame) ask(
	title, button string,
	field *widgets.Field,
	action func(text string) core.Action,
	above ...fyne.CanvasObject,
) {
	send := func() { f.env.Send(action(field.Text), f.dialogs.Finish(present.Problem)) }
	field.OnSubmitted = func(string) { send() }
	confirm := widgets.NewButton(f.palette, button, widgets.Primary, send)
	f.dialogs.Open(title, widgets.Column(12, append(above, field)...), field, confirm.Tile)
}

func (f *frame) rename(session core.Session) {
	field := widgets.NewField("")
	field.SetText(session.Title)
	f.ask(translations.T("session.rename"), translations.T("dialog.save"), field, func(text string) core.Action {
		return core.Rename{Session: session.ID, Title: text}
	})
	field.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (f *frame) reword(item core.OutboxItem) {
	field := widgets.NewArea("", 6)
	defer field.Fill(item.Text)
	save := func() {
		text := field.Text
		finish := f.dialogs.Finish(present.Problem)
		f.env.Send(core.EditMessage{Item: item.ID, Text: text}, func(err error) {
			if !errors.Is(err, core.ErrSent) {
				finish(err)
				return
			}
			f.drafts.addMessage(item.Session, text)
			finish(nil)
			f.dialogs.Fail(translations.T("web.lateEdit"))
		})
	}
	field.OnSubmitted = func(string) { save() }
	confirm := widgets.NewButton(f.palette, translations.T("dialog.save"), widgets.Primary, save)
	f.dialogs.Open(translations.T("parcel.edit"), field, field, confirm.Tile)
}

// followLink shows where a link in an agent's text really leads, and opens only web addresses.
func (f *frame) followLink(address string) {
	p := f.palette
	buttons := []fyne.CanvasObject{widgets.NewButton(p, translations.T("agents.copy"), widgets.Ordinary, func() {
		fyne.CurrentApp().Clipboard().SetContent(address)
		f.dialogs.Close()
	}).Tile}
	link, err := url.Parse(address)
	onTheWeb := err == nil && (link.Scheme == "https" || link.Scheme == "http") && link.Host != ""
	if onTheWeb && len(address) <= maxShownLink {
		buttons = append(buttons, widgets.NewButton(p, translations.T("link.open"), widgets.Primary, func() {
			f.dialogs.Finish(present.Problem)(fyne.CurrentApp().OpenURL(link))
		}).Tile)
	}
	shown := widgets.Prose(present.ExactText(core.Clip(address, maxShownLink)), widgets.Code, p.Text, f.dialogs.Width())
	f.dialogs.Open(translations.T("link.title"), shown, nil, buttons...)
}

// Offer asks which session something that was dropped on the window is for.
func (v *View) Offer(attachment sendfiles.Attachment) { v.offer(attachment, v.sessions.selected) }

func (f *frame) offer(attachment sendfiles.Attachment, preferred string) {
	attachment = attachment.Noting(f.snapshot.Settings)
	list, first := sendfiles.Chooser(f.env, f.palette, f.snapshot, preferred, func(session string) {
		attachment.Send(f.env, session, f.dialogs.Finish(present.Problem))
	})
	title := translations.T("gift.choose", "Name", attachment.Name())
	f.dialogs.Open(title, widgets.Column(12, attachment.Thumbnail(), list), first)
}

func (f *frame) offerOrReport(preferred string) func(sendfiles.Attachment, error) {
	return func(attachment sendfiles.Attachment, err error) {
		f.report(err)
		if err == nil {
			f.offer(attachment, preferred)
		}
	}
}

func (f *frame) paste(preferred string) { sendfiles.Paste(f.env, f.offerOrReport(preferred)) }

func (f *frame) browse() {
	home, _ := os.UserHomeDir() // without one, the user types a path
	browser := sendfiles.NewBrowser(f.env, f.palette, home, func(picked sendfiles.Attachment) { f.offer(picked, "") })
	pick := widgets.NewButton(f.palette, translations.T("gift.pickPath"), widgets.Primary, browser.Pick)
	f.dialogs.Open(translations.T("gift.pick"), browser.Content, browser.Path, pick.Tile)
}

func (f *frame) captureWindow() {
	f.dialogs.Open(translations.T("gift.capture"), sendfiles.WindowPicker(f.env, f.palette, f.offerOrReport("")), nil)
}
