package window_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2/canvas"

	"skerry/test/story"
	"skerry/ui/views/window"
	"skerry/ui/widgets/theme"
)

func TestATurnThatEndsWithFailingTestsIsAmberInTheListAndTheHeader(t *testing.T) {
	s := open(t, window.Sessions)
	s.Write("api/tests.sh", "exit 1")
	api := s.Actor("claude-code", "api", "api")
	api.Prompt("Fix the login bug")
	api.Run("sh tests.sh")
	api.Finish("All set.")
	s.Shows("Done, but tests failed · All set.", "Tests failed: sh tests.sh")

	s.Until("the timeline warns too", func() bool { return strings.Count(s.Text(), "Done, but tests failed") == 2 })

	warnings := 0
	for _, text := range story.All[*canvas.Text](s) {
		if strings.Contains(text.Text, "ests failed") && text.Color == theme.Dark.Amber {
			warnings++
		}
		if text.Color == theme.Dark.Green {
			t.Errorf("%q is green", text.Text)
		}
	}
	if warnings != 2 {
		t.Errorf("it warns in %d places:\n%s", warnings, s.Text())
	}

	s.Tap("Projects")
	s.Tap("Activity")
	s.Shows("Done, but tests failed · All set.")
}
