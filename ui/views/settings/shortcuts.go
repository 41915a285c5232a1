package settings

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

// shortcutsPanel edits the global shortcuts, and says what stands in their way.
type shortcutsPanel struct {
	content, conflicts *fyne.Container
	entries            map[core.ShortcutKey]*widgets.Field
	shown              core.Shortcuts
	shownConflicts     string
}

func newShortcutsPanel(env widgets.Env, p *theme.Palette) *shortcutsPanel {
	s := &shortcutsPanel{conflicts: widgets.Column(0), entries: map[core.ShortcutKey]*widgets.Field{}}
	failure := widgets.Column(0)
	failure.Hide()
	s.conflicts.Hide()
	parts := []fyne.CanvasObject{widgets.NewText(translations.T("shortcuts.title"), widgets.Strong, p.Text)}
	for _, key := range core.Keys() {
		entry := newEntry(translations.T("shortcuts.off"))
		entry.OnSubmitted = func(text string) {
			env.Send(core.SetSetting{Key: "shortcut_" + string(key), Value: strings.TrimSpace(text)}, func(err error) {
				showFailure(failure, err)
			})
		}
		s.entries[key] = entry
		parts = append(parts, widgets.Row(8,
			widgets.Grow(widgets.NewText(translations.T("shortcut."+string(key)), widgets.Body, p.Text)),
			widgets.AtLeast(180, 0, entry),
		))
	}
	help := widgets.Paragraph(translations.T("shortcuts.help"), widget.LowImportance)
	s.content = panel(p, append(parts, failure, s.conflicts, help)...)
	return s
}

func (s *shortcutsPanel) draw(snapshot *core.Snapshot) {
	current := snapshot.Settings.Shortcuts
	for key, entry := range s.entries {
		if *current.Of(key) != *s.shown.Of(key) {
			entry.SetText(*current.Of(key))
		}
	}
	s.shown = current
	var conflicts []string
	for _, problem := range snapshot.Problems {
		if strings.HasPrefix(problem.Topic, core.ShortcutTopic) {
			conflicts = append(conflicts, present.Problem(problem.Message))
		}
	}
	if text := strings.Join(conflicts, "\n"); text != s.shownConflicts {
		s.shownConflicts = text
		widgets.ShowIf(text != "", s.conflicts)
		widgets.Fill(s.conflicts, widgets.Paragraph(text, widget.WarningImportance))
	}
}

func newEntry(hint string) *widgets.Field {
	entry := widgets.NewField("")
	entry.PlaceHolder = hint
	return entry
}
