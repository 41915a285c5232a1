package settings_test

import (
	"testing"

	"fyne.io/fyne/v2"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/translations"
	"skerry/ui/views/settings"
	"skerry/ui/widgets/theme"
)

func TestInEveryLanguageEachSectionFitsANarrowWindow(t *testing.T) {
	const width = 670
	defer translations.Use(translations.System)
	running := agenttest.StartCore(t, agents.All{})
	running.Write(".claude/settings.json", "{}")
	running.Write(".gemini/settings.json", "{}")
	agenttest.Must(t, running.Do(core.EditAgent{Agent: "gemini-cli", Edit: core.Connecting}))
	s := story.Start(t, running, running.Hub)
	for _, language := range translations.Languages {
		translations.Use(language.Code)
		page := settings.New(s.Env, theme.Dark, nil)
		page.Render(s.Hub.Latest())
		s.Window.SetContent(page.Content)
		s.Window.Resize(fyne.NewSize(width, 560))
		for _, entry := range page.Index() {
			if entry.Title != entry.Section.Name() {
				continue
			}
			page.Open(entry.Section)
			if entry.Section == settings.Agents {
				s.Shows("Gemini CLI")
			}
			if needs := page.Content.MinSize().Width; needs > width {
				t.Errorf("in %s, %s needs a width of %v", language.Name, entry.Section, needs)
			}
		}
	}
}
