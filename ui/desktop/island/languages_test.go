package island_test

import (
	"testing"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/test/story"
	"skerry/translations"
	"skerry/ui/desktop/island"
	"skerry/ui/widgets"
)

func TestInEveryLanguageACardsButtonsAreOnTheIsland(t *testing.T) {
	defer translations.Use(translations.System)
	s := start(t)
	for _, language := range translations.Languages {
		agenttest.Must(t, s.Core.Do(core.SetSetting{Key: "language", Value: language.Code}))
		check := func(what string) {
			s.Text() // which lays everything out
			for _, tile := range story.All[*widgets.Tile](s.Story) {
				left := fyne.CurrentApp().Driver().AbsolutePositionForObject(tile).X
				if end := left + max(tile.Size().Width, tile.MinSize().Width); end > s.size.Width-12 {
					t.Errorf("in %s, on %s, %q ends at %v of %v", language.Name, what, tile.Name, end, s.size.Width)
				}
			}
		}
		question := fields{"question": "Which?", "multiSelect": true, "options": []fields{{"label": "A"}, {"label": "B"}}}
		for what, call := range map[string]fields{
			"a command":  bash("make"),
			"a plan":     {"tool_name": "ExitPlanMode", "tool_input": fields{"plan": "Do it"}},
			"a question": {"tool_name": "AskUserQuestion", "tool_input": fields{"questions": []fields{question}}},
		} {
			s.Ask(claude, "api", call)
			s.is(island.Request)
			check(what)
			if what == "a command" {
				for _, drawer := range []string{"card.denyMore", "card.allowMore"} {
					s.Tap(translations.T(drawer))
					check(drawer)
				}
			}
			agenttest.Must(t, s.Core.Do(core.Dismiss{Item: s.Hub.Latest().Requests[0].ID}))
			s.Until("the card has gone", func() bool { return s.island.Form() != island.Request })
		}
	}
}

func TestAroundANotchTheContentStartsBelowIt(t *testing.T) {
	s := start(t)
	s.Ask(claude, "api", bash("make"))
	top := func() float32 { return fyne.CurrentApp().Driver().AbsolutePositionForObject(s.Button("Allow")).Y }
	floating := top()
	s.island.Mount(island.Mount{Hugs: true, Top: 32})
	if top() != floating+32 {
		t.Errorf("Allow has moved from %v to %v", floating, top())
	}
}
