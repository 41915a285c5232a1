package island_test

import (
	"testing"

	"fyne.io/fyne/v2/canvas"

	"skerry/test/story"
	"skerry/ui/widgets/theme"
)

func TestTheGlanceWarnsOfFailingTestsEvenAfterAnEdit(t *testing.T) {
	s := start(t)
	s.Write("api/tests.sh", "exit 1")
	api := s.Actor("claude-code", "api", "api")
	api.Prompt("Fix the login bug")
	api.Run("sh tests.sh")
	api.Write("login.go", "package api\n")
	s.Shows("Thinking")
	api.Finish("All set.")
	s.Shows("Tests failed: sh")
	for _, text := range story.All[*canvas.Text](s.Story) {
		if text.Color == theme.Dark.Green {
			t.Errorf("%q is green", text.Text)
		}
	}
}
