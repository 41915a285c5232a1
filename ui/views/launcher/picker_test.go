package launcher_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"skerry/ui/widgets"
)

func TestModelsAreListedNeverAskingWarnsAndAgentsKeepTheirPlaces(t *testing.T) {
	s := begin(t)
	s.Write(".codex/models_cache.json", `{"models": [{"slug": "gpt-big", "visibility": "list"},
		{"slug": "gpt-hidden", "visibility": "hide"}]}`)
	s.Shows("main")
	s.open()
	s.Tap("Codex")
	s.Tap("Raw terminal")
	s.Tap("Choose a model")
	s.Button("gpt-big")
	s.Lacks("gpt-hidden")
	s.Tap("gpt-big")
	s.Lacks("without asking you")
	s.Tap("Mode")
	s.Tap("Never asks")
	s.Shows("without asking you")
	s.start()
	if args := s.Read("args"); !strings.Contains(args, "--model=gpt-big|--sandbox=danger-full-access|") {
		t.Errorf("it got %q", args)
	}

	s.open()
	s.Shows("Raw terminal", "without asking you")
	if widgets.AreaOf(s.Button("Claude Code")).At.X >= widgets.AreaOf(s.Button("Codex")).At.X {
		t.Error("the agent that was last used has changed its place")
	}
	s.press(fyne.KeyTab)
	s.Lacks("without asking you")
}
