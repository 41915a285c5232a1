package island_test

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/ui/desktop/island"
	"skerry/ui/views/card"
	"skerry/ui/widgets"
)

func (s *screen) press(key core.ShortcutKey) {
	s.Pass(time.Second)
	s.island.Press(key)
}

func (s *screen) rules() []core.Rule {
	rules, err := core.Ask(s.Env.Ctx, s.Hub, core.Rules{})
	agenttest.Must(s.T, err)
	return rules
}

func TestAlwaysShowsItsRuleFirstAndTheUserCanWidenIt(t *testing.T) {
	s := start(t)
	hook := s.Ask(claude, "api", bash("npm test --all"))
	s.Tap("More ways to allow")
	s.Shows("Allow running · in /work/api · all agents")
	s.Tap("All projects")
	s.Tap("Any arguments")
	s.Shows("Allow running · all projects", "npm test*")
	s.Tap("Always allow")
	hook.WasTold("allow")
	s.Until("the rule is in force", func() bool { return len(s.rules()) == 1 })
	s.is(island.Glance)
	if s.rules()[0] != (core.Rule{Effect: core.Allowed, Kind: core.CommandRule, Pattern: "npm test*"}) {
		t.Errorf("saved %+v", s.rules())
	}

	hook = s.Ask(claude, "api", bash("make > log"))
	s.Tap("More ways to allow")
	s.Shows("No rule can allow this: it writes to log")
	s.Tap("More ways to deny")
	s.Tap("Always deny")
	hook.WasTold("deny")
}

func TestARuleThatAppearsInTheFileIsAnnouncedAndCanBeRemoved(t *testing.T) {
	s := start(t)
	const config = "[[rules]]\neffect = 'allow'\ncommand = 'curl *'\n" +
		"[[rules]]\neffect = 'deny'\ncommand = 'nc *'\n" +
		"[[rules]]\neffect = 'allow'\ncommand = 'ls'\n"
	s.Write(".skerry/config.toml", config)
	s.Shows("An allow rule was added outside the app", "curl *")
	s.Tap("Remove the rule")
	s.Lacks("curl *")
	s.Tap("Keep it")
	s.is(island.Resting)
	if rules := s.rules(); len(rules) != 2 || rules[1].Pattern != "ls" {
		t.Errorf("left %+v", rules)
	}
}

func TestAfterTheThirdAllowTheRuleIsOffered(t *testing.T) {
	s := start(t)
	for range 3 {
		s.Lacks("three times")
		hook := s.Ask(claude, "api", bash("make check"))
		s.Tap("Allow")
		hook.WasTold("allow")
	}
	s.Shows("three times", "make check", "in /work/api")
	s.Tap("Always allow")
	s.is(island.Glance)
	if len(s.rules()) != 1 {
		t.Errorf("the rules are %+v", s.rules())
	}
}

func TestIdenticalRequestsAreAnsweredTogetherAndNoOthers(t *testing.T) {
	s := start(t)
	here := fields{"cwd": "/work/api"}
	hooks := []agenttest.PendingRequest{s.Ask(claude, "a", bash("make"), here), s.Ask(claude, "b", bash("make"), here)}
	s.Ask(claude, "c", bash("make"))
	s.Ask(claude, "a", here, fields{"tool_name": "Bash", "tool_input": fields{"command": "make", "timeout": 9}})
	s.Tap("Allow all 2")
	for _, hook := range hooks {
		hook.WasTold("allow")
	}
	s.Shows("1 of 2")
	s.Lacks("Allow all")
}

func TestShortcutsActOnlyOnTheCardOnScreenAndAFlaggedOneTakesASecondPress(t *testing.T) {
	s := start(t)
	hook := s.Ask(claude, "a", bash("npm test && git push --force"))
	s.Shows("Rewrites or deletes history on the remote", "Ctrl+Alt+Y")
	s.press(core.ToggleKey)
	s.is(island.Glance)
	s.press(core.AllowKey) // which only shows it
	s.is(island.Request)
	s.island.Press(core.AllowKey) // too soon
	s.press(core.AllowKey)
	s.Shows("Press the shortcut again")
	s.Pass(card.ConfirmTime)
	s.press(core.AllowKey) // a first press again
	s.press(core.DenyKey)
	hook.WasTold("deny")

	hook = s.Ask(claude, "a", bash("sudo ls"))
	s.Shows("sudo ls")
	s.press(core.AllowKey)
	s.press(core.AllowKey)
	hook.WasTold("allow")
	s.is(island.Glance)
	s.press(core.ToggleKey)
	s.is(island.Preview)
}

func TestSeveralQuestionsAreAnsweredByClickKeyAndText(t *testing.T) {
	s := start(t)
	options := []fields{{"label": "Red", "description": "Warm"}, {"label": "Blue"}, {"label": "Green"}}
	hook := s.Ask(claude, "a", fields{"tool_name": "AskUserQuestion", "tool_input": fields{"questions": []fields{
		{"question": "One?", "options": options},
		{"question": "Some?", "options": options, "multiSelect": true},
		{"question": "Why?"},
	}}})
	s.Shows("Has a question", "One?", "Warm", "Question 1 of 3")
	s.Tap("Red")
	s.Tap("Back")
	s.Tap("Blue")
	s.Shows("Some?")
	s.press(core.AllowKey)
	for _, key := range []fyne.KeyName{fyne.Key1, fyne.Key3, fyne.KeyReturn} {
		s.typing.(*widgets.Tile).KeyDown(&fyne.KeyEvent{Name: key})
		s.typing.TypedKey(&fyne.KeyEvent{Name: key})
	}
	s.Shows("Why?")
	test.Type(s.typing, "Because")
	s.Tap("Send")
	if out := hook.Wait().Out; !strings.Contains(out, `{"One?":"Blue","Some?":"Red, Green","Why?":"Because"}`) {
		t.Errorf("the agent got %s", out)
	}
	s.Until("the keyboard is given back", func() bool { return s.typing == nil })
}

func TestANoteIsShownForAMoment(t *testing.T) {
	s := start(t)
	note := core.Event{Kind: core.NoteLeft, Session: "s", At: s.Now(), Request: "n", Title: "Tests", Text: "Half way"}
	_, err := s.Hub.Report(note)
	agenttest.Must(t, err)
	s.Shows("Tests · Half way")
	s.Pass(island.ResultTime)
	s.is(island.Resting)
}
