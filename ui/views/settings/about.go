package settings

import (
	"net/url"
	"slices"

	"fyne.io/fyne/v2/widget"

	"skerry/assets"
	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

func fillAbout(f *form) {
	p := f.palette
	f.content.Add(panel(p,
		widgets.Row(16,
			widgets.NewPuffin(assets.Pleased, 56).Image,
			widgets.Grow(widgets.NewText(translations.T("about.version", "Version", core.Version), widgets.Heading, p.Text)),
		),
		widgets.Paragraph(translations.T("about.licence"), widget.LowImportance),
		widgets.Paragraph(translations.T("about.translations"), widget.LowImportance),
	))
	updates := newForm(f.env, p, f.dialogs)
	addUpdate(updates)
	updates.onOff("check_updates", func(s *core.Settings) any { return s.CheckUpdates })
	none := panel(p, widgets.Paragraph(translations.T("update.noAddress"), widget.LowImportance))
	f.content.Objects = append(f.content.Objects, updates.content, none)
	f.draws = append(f.draws, updates.draw, func(s *core.Snapshot) {
		widgets.ShowIf(s.Update.Possible, updates.content)
		widgets.ShowIf(!s.Update.Possible, none)
	})
}

func addUpdate(f *form) {
	p := f.palette
	latest := &core.Snapshot{}
	status := widgets.NewText("", widgets.Strong, p.Text)
	var check, install widgets.Button
	work := func(button *widgets.Button, action core.Action) {
		button.Enable(false)
		f.env.Send(action, func(err error) {
			button.Enable(true)
			if err != nil {
				f.dialogs.Fail(present.Problem(err))
			}
		})
	}
	check = widgets.NewButton(p, translations.T("update.check"), widgets.Ordinary, func() {
		work(&check, core.CheckForUpdate{})
	})
	install = widgets.NewButton(p, translations.T("update.install"), widgets.Primary, func() {
		if !slices.ContainsFunc(latest.Sessions, func(s core.Session) bool { return s.Live() && s.Hosting.EndsWithSkerry }) {
			work(&install, core.InstallUpdate{})
			return
		}
		warning := widgets.Paragraph(translations.T("update.endsSessions"), widget.MediumImportance)
		confirm := widgets.NewButton(p, translations.T("update.install"), widgets.Primary, func() {
			f.dialogs.Close()
			work(&install, core.InstallUpdate{})
		})
		f.dialogs.Open(translations.T("update.install"), warning, nil, confirm.Tile)
	})
	download := widgets.NewButton(p, translations.T("update.download"), widgets.Primary, func() {
		if page, err := url.Parse(latest.Update.Page); err == nil {
			openAddress(f, page)
		}
	})
	f.content.Add(panel(p, widgets.Labelled(status, widgets.Row(8, check.Tile, install.Tile, download.Tile))))
	f.draws = append(f.draws, func(s *core.Snapshot) {
		latest = s
		status.Set(present.Update(s.Update), p.Text)
		widgets.ShowIf(s.Update.Version == "", check.Tile)
		widgets.ShowIf(s.Update.Version != "" && s.Update.Installs, install.Tile)
		widgets.ShowIf(s.Update.Version != "" && !s.Update.Installs, download.Tile)
	})
}
