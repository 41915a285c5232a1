package card_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"skerry/core"
	"skerry/ui/views/card"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	cardWidth = 528
	maxRows   = 6
)

// A fixture hosts one card. It stands in for the loop, the core and the keyboard.
type fixture struct {
	core.Client
	t    *testing.T
	card *card.Card

	whole    core.Request // the answer to a query
	commands chan core.Command
	work     chan func()
	elapsed  time.Duration
	timers   map[*func()]time.Duration // when each is due
	typing   fyne.Focusable
}

// show draws a request's card. The card has yet to settle.
func show(t *testing.T, request core.Request) *fixture {
	test.NewTempApp(t).Settings().SetTheme(theme.Theme{Palette: theme.Dark})
	request.ID = "one"
	f := &fixture{
		t:        t,
		whole:    request,
		commands: make(chan core.Command, 16),
		work:     make(chan func(), 16),
		timers:   map[*func()]time.Duration{},
	}
	f.whole.Outlined = false
	f.card = card.New(card.Host{
		Env:      widgets.Env{Loop: f, Ctx: t.Context(), Client: f, Via: core.ViaIsland},
		Palette:  theme.Dark,
		Width:    cardWidth,
		MaxRows:  maxRows,
		Resized:  func() {},
		Keyboard: f,
	}, request)
	return f
}

func (f *fixture) Send(_ context.Context, command core.Command) error {
	f.commands <- command
	return nil
}

func (f *fixture) Ask(_ context.Context, _ core.Query, answer any) error {
	*answer.(*core.Request) = f.whole
	return nil
}

func (f *fixture) Now() time.Time { return time.Unix(0, 0).Add(f.elapsed) }

func (f *fixture) Do(work func()) { f.work <- work }

func (f *fixture) After(wait time.Duration, work func()) func() {
	f.timers[&work] = f.elapsed + wait
	return func() { delete(f.timers, &work) }
}

func (f *fixture) Take(field fyne.Focusable) { f.typing = field }
func (f *fixture) Return()                   { f.typing = nil }
func (f *fixture) ReturnAtPause()            { f.typing = nil }

func (f *fixture) pass(wait time.Duration) {
	f.elapsed += wait
	for work, due := range f.timers {
		if due <= f.elapsed {
			delete(f.timers, work)
			(*work)()
		}
	}
}

// visible gives the objects of one type that the card shows.
func visible[T any](f *fixture) []T {
	f.card.Resize(fyne.NewSize(cardWidth, f.card.MinSize().Height))
	f.card.Refresh()
	var found []T
	var walk func(objects []fyne.CanvasObject)
	walk = func(objects []fyne.CanvasObject) {
		for _, object := range objects {
			if !object.Visible() {
				continue
			}
			if match, ok := object.(T); ok {
				found = append(found, match)
			}
			switch parent := object.(type) {
			case *fyne.Container:
				walk(parent.Objects)
			case fyne.Widget:
				walk(test.WidgetRenderer(parent).Objects())
			}
		}
	}
	walk(f.card.Objects)
	return found
}

func (f *fixture) text() string {
	var texts []string
	for _, drawn := range visible[*canvas.Text](f) {
		texts = append(texts, drawn.Text)
	}
	return strings.Join(texts, "\n")
}

func (f *fixture) shows(texts ...string) {
	f.t.Helper()
	shown := f.text()
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			f.t.Errorf("%q is not on the card:\n%s", text, shown)
		}
	}
}

func (f *fixture) buttons() []string {
	var names []string
	for _, tile := range visible[*widgets.Tile](f) {
		names = append(names, tile.Name)
	}
	return names
}

func (f *fixture) tap(name string) {
	f.t.Helper()
	at := slices.Index(f.buttons(), name)
	if at < 0 {
		f.t.Fatalf("%q is not among %q", name, f.buttons())
	}
	test.Tap(visible[*widgets.Tile](f)[at])
}

// sent checks that the card has sent these actions and no other since the last check, in any order.
func (f *fixture) sent(want ...core.Action) {
	f.t.Helper()
	for len(want) > 0 {
		select {
		case command := <-f.commands:
			at := slices.IndexFunc(want, func(action core.Action) bool { return reflect.DeepEqual(action, command.Action) })
			if at < 0 {
				f.t.Fatalf("it sent %#v, want %#v", command.Action, want)
			}
			want = slices.Delete(want, at, at+1)
		case <-time.After(10 * time.Second):
			f.t.Fatalf("it did not send %#v", want)
		}
	}
	select {
	case command := <-f.commands:
		f.t.Fatalf("it also sent %#v", command.Action)
	case <-time.After(20 * time.Millisecond):
	}
}

func command(text string) core.Request {
	return core.Request{Kind: core.Approval, Cwd: "/work/api", Call: core.Call{Kind: core.CallRun, Command: text}}
}

func TestACardDrawsItsCommandRisksAndNotes(t *testing.T) {
	request := command("ls\nsudo\u202e rm")
	request.Subagent = "explorer"
	request.Call.Reason = "To tidy up"
	request.AsksAgain = true
	request.Risks = []core.Risk{{Reason: core.NewMessage("card.overrides"), Span: core.Span{From: 3, To: 7}}}
	show(t, request).shows(
		"Wants to run a command",
		"From a subagent · To tidy up",
		"1\nls\n2\nsudo‹U+202E› rm",
		"own deny rules no longer stop it",
		"The agent may still ask you itself.",
		"in /work/api",
		"2 lines",
		"Let through",
	)
}

func TestACardDrawsADiffWithItsNumbersAndSigns(t *testing.T) {
	change := core.FileChange{Kind: core.FileEdited, Path: "a.go", Diff: "@@ -7,2 +7,2 @@\n same\n-old\n+new\u200b\n"}
	request := core.Request{Kind: core.Approval, Call: core.Call{Kind: core.CallEdit, Changes: []core.FileChange{change}}}
	show(t, request).shows("Edit a.go\n7\nsame\n−\nold\n8\n+\nnew‹U+200B›")
}

func TestACardSaysThatALongCommandScrollsAndScrollsToItsEnd(t *testing.T) {
	f := show(t, command(strings.Repeat("x", 2000)+"; rm end"))
	f.shows("lines · scroll for the rest")
	if strings.Contains(f.text(), "end") {
		t.Error("the card is taller than its host allows")
	}
	visible[fyne.Scrollable](f)[0].Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: -1e5}})
	f.shows("end")
}

func TestACardHasTheButtonsThatFitItsRequest(t *testing.T) {
	plan := core.Request{Kind: core.PlanKind, Plan: "Read", Wait: core.WaitAskedSkerry}
	for want, request := range map[string]core.Request{
		"Answer in terminal|Deny|More ways to deny|Allow|More ways to allow": command("ls"),
		"Send back|More ways to deny|Approve":                                plan,
	} {
		if got := strings.Join(show(t, request).buttons(), "|"); got != want {
			t.Errorf("the buttons are %s, want %s", got, want)
		}
	}
}

func TestACardTakesNoAnswerBeforeItHasSettledOrAfterItIsClosed(t *testing.T) {
	f := show(t, command("ls"))
	f.pass(card.SettleTime - time.Millisecond)
	f.tap("Allow")
	f.card.Press(core.AllowKey)
	f.sent()

	f.pass(time.Millisecond)
	f.tap("Allow")
	f.sent(core.Allow{Request: "one"})

	f.card.Close()
	f.tap("Deny")
	f.card.Press(core.DenyKey)
	f.sent()
}

func TestAnOutlinedRequestCanBeDeniedButIsAllowedOnlyOnceItIsWhole(t *testing.T) {
	request := command("make all")
	request.Outlined = true
	f := show(t, request)
	f.pass(card.SettleTime)
	f.shows("Loading the whole request…")
	f.tap("Allow")
	f.card.Press(core.AllowKey)
	f.tap("Deny")
	f.sent(core.Deny{Request: "one"})

	f = show(t, request)
	for !strings.Contains(f.text(), "make all") {
		(<-f.work)()
	}
	f.tap("Allow") // too soon after the text has changed
	f.sent()
	f.pass(card.SettleTime)
	f.tap("Allow")
	f.tap("Deny") // which must not overtake the answer that is on its way
	f.sent(core.Allow{Request: "one"})
}

func TestAFlaggedRequestTakesTwoPressesOfTheShortcutInTime(t *testing.T) {
	request := command("sudo ls")
	request.Risks = []core.Risk{{Reason: core.NewMessage("card.overrides")}}
	f := show(t, request)
	f.pass(card.SettleTime)
	f.card.Press(core.AllowKey)
	f.shows("Press the shortcut again")
	f.pass(card.ConfirmTime)
	f.card.Press(core.AllowKey)
	f.sent()
	f.card.Press(core.AllowKey)
	f.sent(core.Allow{Request: "one"})
}

func TestAlwaysSavesTheRuleAsItIsShown(t *testing.T) {
	request := command("npm test --all")
	rule := core.Rule{Effect: core.Allowed, Kind: core.CommandRule, Pattern: "npm test --all", Project: "/work/api"}
	request.Suggested = core.SuggestedRules{Allow: []core.Rule{rule}, Wider: "npm test*"}
	f := show(t, request)
	f.pass(card.SettleTime)
	f.tap("More ways to allow")
	f.shows("This exact call, in this folder", "Allow running · in /work/api")
	f.tap("Any arguments")
	f.shows("npm test*")
	f.tap("Always allow")
	rule.Pattern = "npm test*"
	f.sent(core.SaveRulesAndDecide{Request: "one", Rules: []core.Rule{rule}})
}

func TestAReasonToDenyIsTypedWithTheBorrowedKeyboard(t *testing.T) {
	f := show(t, command("make"))
	f.pass(card.SettleTime)
	f.tap("More ways to deny")
	test.Type(f.typing, "not now")
	f.tap("Deny with this reason")
	f.sent(core.Deny{Request: "one", Reason: "not now"})
	f.card.Close()
	if f.typing != nil {
		t.Error("the card has kept the keyboard")
	}
}

func TestIdenticalRequestsAreAnsweredTogether(t *testing.T) {
	f := show(t, command("make"))
	f.card.Update(&core.Snapshot{Requests: []core.Request{
		{ID: "one", DuplicateKey: "make"},
		{ID: "two", DuplicateKey: "make"},
		{ID: "three", DuplicateKey: "other"},
	}})
	f.pass(card.SettleTime)
	f.tap("Allow all 2")
	f.sent(core.Allow{Request: "one"}, core.Allow{Request: "two"})
}

func TestQuestionsAreAskedInTurnAndAnsweredInTheAgentsOwnWords(t *testing.T) {
	f := show(t, core.Request{Kind: core.QuestionKind, Questions: []core.Question{
		{Text: "Which colour?", Options: []core.Option{{Label: "red\u202e"}, {Label: "blue"}}},
		{Text: "Which sizes?", Options: []core.Option{{Label: "S"}, {Label: "M"}}, Several: true, FreeText: true},
	}})
	f.pass(card.SettleTime)
	f.shows("Which colour?", "red‹U+202E›", "Question 1 of 2")
	f.tap("red\u202e")
	f.pass(card.SettleTime)
	f.shows("Which sizes?", "Pick all that apply, then send.")
	f.tap("S")
	f.tap("M")
	f.tap("Send")
	f.sent(core.Answer{Request: "one", Answers: []string{"red\u202e", "S" + core.PickSeparator + "M"}})
}

func TestEscClosesTheDrawerBesideAllowAndLettersAnswerNothingThere(t *testing.T) {
	f := show(t, command("make"))
	f.pass(card.SettleTime)
	f.tap("More ways to allow")
	for _, name := range []fyne.KeyName{fyne.KeyY, fyne.KeyEscape} {
		f.typing.(*widgets.Tile).KeyDown(&fyne.KeyEvent{Name: name})
		f.typing.TypedKey(&fyne.KeyEvent{Name: name})
	}
	f.sent()
	if f.typing != nil || slices.Contains(f.buttons(), "Allow for this session") {
		t.Error("the drawer is still open, or has kept the keyboard")
	}
}
