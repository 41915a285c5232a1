package window

import (
	"errors"

	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
)

func (f *frame) end(session core.Session) {
	title, text := triage.EndQuestion(&session)
	end := widgets.NewButton(f.palette, translations.T("session.endNow"), widgets.Primary, func() {
		finish := f.dialogs.Finish(present.Problem)
		f.env.Send(core.End{Session: session.ID}, func(err error) {
			if errors.Is(err, core.ErrWorktreeKept) {
				kept := widgets.Paragraph(present.Problem(err), widget.MediumImportance)
				f.dialogs.Tell(translations.T("state.ended"), kept)
			} else {
				finish(err)
			}
		})
	})
	f.dialogs.Open(title, widgets.Paragraph(text, widget.MediumImportance), nil, end.Tile)
}

func (f *frame) resume(session string, done func()) {
	f.env.Send(core.Resume{Session: session}, func(err error) {
		done()
		if err != nil {
			f.dialogs.Fail(present.SafeText(err.Error()))
		}
	})
}
