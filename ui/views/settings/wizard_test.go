package settings_test

import (
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"skerry/agents"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/ui/views/settings"
	"skerry/ui/widgets/theme"
)

func TestMain(m *testing.M) { os.Exit(agenttest.MainWithCore(m)) }

func firstRun(t *testing.T, claude, codex string) (s *story.Story, closed *bool) {
	c := agenttest.StartCore(t, agents.All{})
	c.Write(".claude/settings.json", claude)
	c.Write(".codex/hooks.json", codex)
	s = story.Start(t, c, c.Hub)
	closed = new(bool)
	host := settings.WizardHost{Env: s.Env, Palette: theme.Dark, Close: func() { *closed = true }}
	s.Window.SetContent(settings.NewWizard(host).Content)
	s.Window.Resize(fyne.NewSize(680, 540))
	s.Shows("Claude Code", "Codex")
	return s, closed
}

func TestTheWizardConnectsOnlyTheTickedAgents(t *testing.T) {
	s, closed := firstRun(t, "{}", "{}")
	s.Shows("auto mode")
	s.Tap("Show the change")
	s.Shows(`"SessionStart"`)
	test.Tap(story.All[*widget.Check](s)[0])
	s.Tap("Connect")
	s.Shows("Skerry is ready", "Waiting for its hook review")
	if s.Read(".claude/settings.json") != "{}" || !strings.Contains(s.Read(".codex/hooks.json"), "skerry-hook") {
		t.Error("the wrong agent was connected")
	}
	s.Tap("Done")
	s.Until("it will not come back", func() bool { return *closed && s.Hub.Latest().Settings.SetupDone })
}

func TestABrokenFileIsNamedAndDoesNotHoldUpTheOthers(t *testing.T) {
	s, _ := firstRun(t, "{\n\n oops", "{}")
	s.Shows("File needs a look", "line 3")
	s.Tap("Connect")
	s.Shows("Waiting for its hook review")
	if s.Read(".claude/settings.json") != "{\n\n oops" {
		t.Error("the broken file was written")
	}
}
