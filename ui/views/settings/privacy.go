package settings

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

func fillPrivacy(f *form) {
	addFolder(f)
	f.onOff("share_context", func(s *core.Settings) any { return s.ShareContext })
	f.onOff("note_window_title", func(s *core.Settings) any { return s.NoteWindowTitle })
	f.choice("keep_history_days", func(s *core.Settings) any { return s.Keep.History }, days(30, 90, 365, 0)...)
	f.choice("keep_chats_days", func(s *core.Settings) any { return s.Keep.Chats }, days(30, 90, 365, 0)...)
	f.choice("keep_recordings_days", func(s *core.Settings) any { return s.Keep.Recordings }, days(1, 7, 30, 90)...)
	f.choice("keep_checkpoints_days", func(s *core.Settings) any { return s.Keep.Checkpoints }, days(1, 7, 14, 30)...)
	for _, kind := range core.DataKinds() {
		f.add("hoard."+string(kind), widgets.NewButton(f.palette, translations.T("privacy.erase"), widgets.Ordinary, func() {
			confirmErasing(f, kind)
		}).Tile)
	}
}

func days(counts ...int) (options []widgets.Choice) {
	for _, n := range counts {
		label := translations.T("privacy.days", "Count", n)
		if n == 0 {
			label = translations.T("privacy.forGood")
		}
		options = append(options, widgets.Choice{Value: fmt.Sprint(n), Label: label})
	}
	return options
}

func addFolder(f *form) {
	p := f.palette
	folder := ""
	path := widgets.NewText("", widgets.Code, p.Text).KeepEnd()
	open := widgets.NewButton(p, translations.T("privacy.open"), widgets.Ordinary, func() {
		openAddress(f, &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")})
	})
	f.content.Add(panel(p,
		widgets.NewText(translations.T("privacy.folder"), widgets.Strong, p.Text),
		widgets.Row(8, widgets.Grow(path), open.Tile),
		widgets.Paragraph(translations.T("privacy.folder.help"), widget.LowImportance),
	))
	f.draws = append(f.draws, func(s *core.Snapshot) {
		folder = s.Folder
		path.Set(present.Path(folder, s.UserHome), p.Text)
	})
}

func openAddress(f *form, address *url.URL) {
	if err := fyne.CurrentApp().OpenURL(address); err != nil {
		f.dialogs.Fail(present.Problem(err))
	}
}

func confirmErasing(f *form, kind core.DataKind) {
	title := translations.T("hoard." + string(kind))
	var erase widgets.Button
	erase = widgets.NewButton(f.palette, translations.T("privacy.eraseNow"), widgets.Primary, func() {
		erase.Enable(false)
		finish := f.dialogs.Finish(present.Problem)
		f.env.Send(core.Erase{Kind: kind}, func(err error) {
			erase.Enable(true)
			finish(err)
			if err == nil {
				f.dialogs.Tell(title, widgets.Paragraph(translations.T("privacy.erased"), widget.MediumImportance))
			}
		})
	})
	warning := translations.T("hoard."+string(kind)+".help") + "\n\n" + translations.T("privacy.final")
	f.dialogs.Open(title, widgets.Paragraph(warning, widget.MediumImportance), nil, erase.Tile)
}
