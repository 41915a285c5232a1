package settings_test

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"skerry/agents"
	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/settings"
	"skerry/ui/widgets/theme"
)

func TestTheWizardEndsWithTheShortcutsAndAFirstStep(t *testing.T) {
	for _, c := range []struct{ choice, step, want string }{
		{"Connect", "Start a task", "launcher"},
		{"Not now", "Open Skerry", "window"},
	} {
		t.Run(c.choice, func(t *testing.T) {
			running := agenttest.StartCore(t, agents.All{})
			running.Write(".claude/settings.json", "{}")
			s := story.Start(t, running, running.Hub)
			var steps []string
			step := func(name string) func() { return func() { steps = append(steps, name) } }
			s.Window.SetContent(settings.NewWizard(settings.WizardHost{
				Env: s.Env, Palette: theme.Dark, UserHome: s.Hub.Latest().UserHome,
				Shortcuts: core.Shortcuts{Launch: "Ctrl+Alt+L", Allow: "Ctrl+Alt+Y"},
				Close:     step("close"), Launch: step("launcher"), OpenWindow: step("window"),
			}).Content)
			s.Window.Resize(fyne.NewSize(680, 540))
			s.Shows("~/.claude/settings.json", "Add Skerry’s MCP server")
			s.Tap(c.choice)
			s.Shows("Start a session", "Ctrl+Alt+L", "Ctrl+Alt+Y")
			s.Lacks("Deny the request") // that shortcut is off
			s.Tap(c.step)
			s.Until("it will not come back", func() bool { return s.Hub.Latest().Settings.SetupDone })
			if !slices.Equal(steps, []string{"close", c.want}) {
				t.Errorf("it did %q", steps)
			}
		})
	}
}
