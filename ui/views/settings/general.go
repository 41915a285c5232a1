package settings

import (
	"slices"

	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
)

func fillGeneral(f *form) {
	modes := named(string(core.IslandAlways), string(core.IslandTrayOnly), string(core.IslandHidden))
	f.choice("island", func(s *core.Settings) any { return s.Island }, modes...)
	f.onOff("start_at_login", func(s *core.Settings) any { return s.StartAtLogin })
	addLanguage(f)
	f.choice("theme", func(s *core.Settings) any { return s.Theme }, named("system", "light", "dark")...)
	f.choice("wait_seconds", func(s *core.Settings) any { return s.WaitSeconds }, seconds(15, 30, 60, 120, 300)...)
	f.text("project_folders", "", func(s *core.Settings) string { return s.ProjectFolders })
	f.text("editor", "", func(s *core.Settings) string { return s.Editor })
	shortcuts := newShortcutsPanel(f.env, f.palette)
	f.content.Add(shortcuts.content)
	f.draws = append(f.draws, shortcuts.draw)
}

func addLanguage(f *form) {
	codes := []string{translations.System}
	names := []string{translations.T("option.system")}
	for _, l := range translations.Languages {
		codes = append(codes, l.Code)
		names = append(names, l.Name)
	}
	menu := widget.NewSelect(names, func(name string) {
		f.send(core.SetSetting{Key: "language", Value: codes[slices.Index(names, name)]})
	})
	menu.PlaceHolder = slices.MaxFunc(names, func(a, b string) int { return len(a) - len(b) }) // which sets its width
	f.add("setting.language", menu)
	f.draws = append(f.draws, func(s *core.Snapshot) {
		if name := names[max(slices.Index(codes, s.Settings.Language), 0)]; name != menu.Selected {
			menu.Selected = name
			menu.Refresh()
		}
	})
}

func fillNotifications(f *form) {
	f.choice("notifications", func(s *core.Settings) any { return s.Notifications }, named("true", "false")...)
	sounds := named(string(core.NoSounds), string(core.RequestSounds), string(core.AllSounds))
	f.choice("sounds", func(s *core.Settings) any { return s.Sounds }, sounds...)
	f.text("quiet_hours", "22:00-07:00", func(s *core.Settings) string { return string(s.QuietHours) })
	f.choice("away_after_seconds", func(s *core.Settings) any { return s.AwayAfter }, seconds(30, 60, 120, 300, 600)...)
	f.choice("alert_after_seconds", func(s *core.Settings) any { return s.AlertAfter }, seconds(0, 30, 60, 300, 900)...)
}
