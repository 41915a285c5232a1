package window

import (
	"context"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/views/sendfiles"
	"skerry/ui/widgets"
)

// An upload shows a phone's picture on its way to a session, and holds back the message that is to go with it.
type upload struct {
	*frame
	content, bar *fyne.Container
	changed      func()
	cancel       context.CancelFunc // nil while nothing is on its way
	then         func()
}

func newUpload(f *frame, changed func()) *upload {
	u := &upload{frame: f, bar: widgets.Stack(), changed: changed}
	cancel := widgets.NewButton(f.palette, translations.T("agents.cancel"), widgets.Quiet, func() { u.cancel() })
	words := widgets.NewText(translations.T("web.sending"), widgets.Detail, f.palette.Dim)
	u.content = widgets.Row(8, widgets.Grow(widgets.Column(6, words, u.bar)), cancel.Tile)
	u.content.Hide()
	return u
}

// pick has the user choose a picture, and sends it.
func (u *upload) pick(session string) {
	if u.cancel != nil {
		return
	}
	sendfiles.Pick(u.env, func(attachment sendfiles.Attachment, err error) {
		u.report(err)
		if err == nil {
			u.send(session, attachment)
		}
	})
}

func (u *upload) send(session string, attachment sendfiles.Attachment) {
	env := u.env
	env.Ctx, u.cancel = context.WithCancel(env.Ctx)
	env.Ctx = core.WithUploadProgress(env.Ctx, func(share float64) { u.env.Do(func() { u.show(share) }) })
	u.show(0)
	attachment.Send(env, session, func(err error) {
		if env.Ctx.Err() == nil {
			u.report(err)
		}
		u.cancel()
		u.cancel = nil
		then := u.then
		u.then = nil
		u.show(0)
		if err == nil && then != nil {
			then()
		}
	})
}

func (u *upload) show(share float64) {
	widgets.Fill(u.bar, widgets.Bar(share, u.palette.Blue, u.palette.Hover))
	widgets.ShowIf(u.cancel != nil, u.content)
	u.changed()
}

// holds reports whether a picture is on its way. If so, it calls then once that has arrived.
func (u *upload) holds(then func()) bool {
	if u.cancel != nil {
		u.then = then
	}
	return u.cancel != nil
}
